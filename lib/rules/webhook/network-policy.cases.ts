import { fires, quiet } from '@/lib/testing';
import { failPath, logFailedCalls, restrictIngress, TIMEOUT, withoutProbes } from '@/lib/testing/backends';

const CODE = 'webhook/network-policy';

export default [
  fires(
    CODE,
    "it admits the Service's port",
    (f) => {
      restrictIngress(f, [{ ports: [{ port: 443 }] }]);
      failPath(f, TIMEOUT);
    },
    { confidence: 'confirmed', summary: /pod port 9443 \(only 443\)/ },
  ),
  fires(
    CODE,
    'a default deny, not probed',
    (f) => {
      restrictIngress(f, []);
      withoutProbes(f);
    },
    { confidence: 'likely', fix: /"path":"\/spec\/ingress"/ },
  ),
  fires(
    CODE,
    'it admits only pods, and calls time out',
    (f) => {
      restrictIngress(f, [{ from: [{ podSelector: {} }] }]);
      withoutProbes(f);
      logFailedCalls(f, 'context deadline exceeded');
    },
    { summary: /only other pods/ },
  ),
  quiet(CODE, 'it is not enforced', (f) => restrictIngress(f, [])),
  quiet(
    CODE,
    'it admits the port by name',
    (f) => {
      restrictIngress(f, [{ ports: [{ port: 'webhook' }] }]);
      failPath(f, TIMEOUT);
    },
    ['webhook/unreachable'],
  ),
  quiet(CODE, 'it admits a range that holds the port', (f) => {
    restrictIngress(f, [{ ports: [{ port: 9000, endPort: 9999 }] }]);
    withoutProbes(f);
  }),
];
