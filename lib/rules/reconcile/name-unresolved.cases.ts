import { fires, quiet } from '@/lib/testing';
import { both, failing, repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/name-unresolved';
const NO_HOST = failing('dial tcp: lookup store.widgets.svc on 192.0.2.53:53: no such host');
const serviceSince = (ago) => (f) =>
  f.add('v1/Service', 'widgets', 'store', {
    metadata: { creationTimestamp: f.ago(ago) },
    spec: { clusterIP: '192.0.2.9' },
  });

export default [
  fires(CODE, 'a Service that is not there', repeats(NO_HOST), {
    object: { kind: 'Widget' },
    summary: /Service widgets\/store does not exist/,
  }),
  quiet(CODE, 'a Service that was created since', both(serviceSince('5s'), repeats(NO_HOST))),
  quiet(CODE, 'a Service that was there all along', both(serviceSince('24h'), repeats(NO_HOST)), [
    'reconcile/persistent-error',
  ]),
];
