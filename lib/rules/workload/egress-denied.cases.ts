import { fires, quiet } from '@/lib/testing';
import { CRASH_LOOP, zapError } from '@/lib/testing/pods';

const NO_API = 'Get "https://10.96.0.1:443/api?timeout=32s": dial tcp 10.96.0.1:443: i/o timeout';
const NO_DNS =
  'dial tcp: lookup vault.example.com on 10.96.0.10:53: read udp 192.0.2.10:4711->10.96.0.10:53: i/o timeout';

/** The API server is at 192.0.2.1:6443, and the operator's pods have these egress rules. */
function limit(f, egress) {
  f.add('discovery.k8s.io/v1/EndpointSlice', 'default', 'kubernetes', {
    metadata: { labels: { 'kubernetes.io/service-name': 'kubernetes' } },
    ports: [{ port: 6443 }],
    endpoints: [{ addresses: ['192.0.2.1'] }],
  });
  f.add('networking.k8s.io/v1/NetworkPolicy', 'widgets', 'egress', {
    spec: { podSelector: {}, policyTypes: ['Egress'], egress },
  });
}

const crashesUnder = (egress) => (f) => {
  limit(f, egress);
  f.crashLoop();
  f.log(zapError('unable to start manager', NO_API), { previous: true });
};

const block = (cidr, except) => [{ to: [{ ipBlock: { cidr, except } }] }];

export default [
  fires('workload/egress-denied', 'a default deny', crashesUnder([]), {
    causedBy: [],
    severity: 'critical',
    fix: /"port":6443/,
  }),
  fires('workload/crash-loop', 'is its symptom', crashesUnder([]), { causedBy: ['workload/egress-denied'] }),
  fires(
    'workload/egress-denied',
    "the Service's port in place of the server's",
    crashesUnder([{ ports: [{ port: 443 }] }]),
  ),
  fires(
    'workload/egress-denied',
    "the Service's address in place of the server's",
    crashesUnder(block('10.96.0.1/32')),
  ),
  fires('workload/egress-denied', 'all but private addresses', crashesUnder(block('0.0.0.0/0', ['192.0.2.0/24']))),
  fires('workload/egress-denied', 'only pods', crashesUnder([{ to: [{ namespaceSelector: {} }] }])),
  fires(
    'lease/cannot-acquire',
    'beneath a policy',
    (f) => {
      limit(f, []);
      f.remove(f.lease);
      f.log(zapError('error retrieving resource lock widgets/lock', NO_API), { times: 9 });
    },
    { causedBy: ['workload/egress-denied'] },
  ),
  fires(
    'workload/egress-denied',
    'DNS was forgotten',
    (f) => {
      limit(f, [{ ports: [{ port: 6443 }] }]);
      f.log(zapError('Reconciler error', NO_DNS), { times: 9 });
    },
    { severity: 'warning', summary: /DNS/, fix: /"UDP","port":53/ },
  ),
  quiet('workload/egress-denied', 'a rule admits the API server', crashesUnder(block('192.0.2.0/28')), CRASH_LOOP),
  quiet(
    'workload/egress-denied',
    'a range of ports admits it',
    crashesUnder([{ ports: [{ port: 6000, endPort: 7000 }] }]),
    CRASH_LOOP,
  ),
  quiet('workload/egress-denied', 'a policy that is not enforced', (f) => limit(f, [])),
];
