import { fires, quiet } from '../testing';

const KEY = 'Lease/widgets/widget-operator-lock';
const LOCK_ERROR = 'error retrieving resource lock widgets/widget-operator-lock';
const error = (text) => `E0101 10:00:00.000000       1 leaderelection.go:330] ${text}`;
const refusal = (tail = '') =>
  error(
    `${LOCK_ERROR}: leases.coordination.k8s.io "widget-operator-lock" is forbidden: User "system:serviceaccount:widgets:widget-operator" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "widgets"${tail}`,
  );

const renewed = (f, ago) => Object.assign(f.lease.spec, { renewTime: f.ago(ago) });
const watched = (f, seen) =>
  Object.assign(f, { observations: { locks: { [KEY]: { firstSeen: f.ago('1h'), handovers: [], ...seen } } } });
const lease = (f, name, spec) =>
  f.add('coordination.k8s.io/v1/Lease', 'widgets', name, { spec: { ...f.lease.spec, ...spec } });

function twin(f, suffix, status = {}) {
  const pod = structuredClone(f.pod);
  pod.metadata.name = `widget-operator-${suffix}`;
  pod.metadata.labels['pod-template-hash'] = suffix.split('-')[0];
  Object.assign(pod.status, status);
  f.objects.push(pod);
  return pod;
}

const forLife = (ownerOf) => (f) => {
  f.remove(f.lease);
  f.add('v1/ConfigMap', 'widgets', 'widget-operator-lock', {
    metadata: { ownerReferences: [{ kind: 'Pod', name: ownerOf(f).metadata.name }] },
  });
};

const successor = (line) => (f) => {
  const pod = twin(f, '7c8d9f4b5-q2w4z', {
    conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: f.ago('10m') }],
  });
  pod.status.containerStatuses[0].ready = false;
  f.log(line, { pod });
};

const lostWith =
  (lines, exitCode = 1) =>
  (f) => {
    const terminated = { exitCode, startedAt: f.ago('5h'), finishedAt: f.ago('4m') };
    Object.assign(f.status, {
      restartCount: 1,
      state: { running: { startedAt: f.ago('4m') } },
      lastState: { terminated },
    });
    for (const [index, line] of lines.entries()) f.log(line, { previous: true, ago: `${250 - index}s` });
  };

const handovers = (times) => (f) =>
  watched(f, {
    changedAt: f.ago('2s'),
    handovers: Array.from({ length: times }, (_, index) => ({ at: f.ago(`${index + 1}m`), holder: `pod-${index}` })),
  });

const ATTEMPTING =
  'I0101 10:00:00.000000       1 leaderelection.go:250] attempting to acquire leader lease widgets/widget-operator-lock...';
const kopf = (text) => `[2026-01-01 10:00:00,000] kopf._core.engines.p [INFO    ] ${text}`;
const PAUSING = kopf(
  'Pausing operations in favour of [<Peer root@gadget-operator-7d4-mm9bz/20260101/3uz: priority=100, lifetime=60>].',
);

/** A second operator, which waits for the first one's lock. */
function rival(f) {
  const gadget = f.operator('gadget', 'widgets');
  f.remove(gadget.lease);
  f.log(ATTEMPTING, { pod: gadget.pod, ago: '1h' });
  return gadget;
}

export default [
  fires('lease/held-by-another', 'two operators were built with one lock name', rival, {
    severity: 'critical',
    object: { name: 'gadget-operator' },
    summary: /widget-operator uses the same lock.*does not do its work/,
  }),
  fires(
    'lease/held-by-another',
    'a second installation of the same operator is only a standby',
    (f) => {
      const gadget = f.operator('gadget');
      gadget.role.rules = f.role.rules;
      f.remove(gadget.lease, gadget.crd);
      f.log(ATTEMPTING, { pod: gadget.pod, ago: '1h' });
    },
    { severity: 'info' },
  ),
  fires('lease/held-by-another', 'kopf pauses for a peer', (f) => f.log(PAUSING, { ago: '1h' }), {
    summary: /\(gadget-operator-7d4-mm9bz\)/,
  }),
  quiet('lease/held-by-another', 'kopf has resumed', (f) => {
    f.log(PAUSING, { ago: '1h' });
    f.log(kopf('Resuming operations after the pause. Conflicting operators with the same priority are gone.'));
  }),
  quiet('lease/held-by-another', "kopf's standby pauses", (f) =>
    f.log(PAUSING, { ago: '1h', pod: twin(f, '6d5f7b9c4-q2w4z') }),
  ),
  quiet('lease/held-by-another', 'a standby waits for its own leader', (f) =>
    f.log(ATTEMPTING, { ago: '1h', pod: twin(f, '6d5f7b9c4-q2w4z') }),
  ),

  fires('lease/expired', 'watched, and it does not change', (f) => renewed(f, '20m') && watched(f), {
    confidence: 'confirmed',
    severity: 'critical',
  }),
  fires('lease/expired', 'from one reading', (f) => renewed(f, '20m'), { confidence: 'likely' }),
  fires(
    'lease/expired',
    "one of Knative's buckets, beside one that is renewed",
    (f) => {
      f.lease.metadata.name = 'widget-operator.route.00-of-02';
      lease(f, 'widget-operator.route.01-of-02', { renewTime: f.ago('6h') });
    },
    { object: { name: 'widget-operator.route.01-of-02' } },
  ),
  fires(
    'lease/expired',
    'a lock in kube-system',
    (f) => {
      f.lease.metadata.namespace = 'kube-system';
      renewed(f, '20m');
    },
    { operator: 'widgets/widget-operator' },
  ),
  fires(
    'lease/expired',
    'a holder on the host network, which bears the name of its node',
    (f) => {
      f.pod.spec.hostNetwork = true;
      Object.assign(renewed(f, '20m'), { holderIdentity: 'node-1_5b1c' });
    },
    { summary: /pod widget-operator-6d5f7b9c4-x7k2p, has stopped/ },
  ),
  fires(
    'lease/expired',
    'beneath the crash that stopped the renewals',
    (f) => {
      f.crashLoop();
      renewed(f, '20m');
    },
    { causedBy: ['workload/crash-loop'] },
  ),
  quiet(
    'lease/expired',
    'a holder whose clock is an hour behind',
    (f) => renewed(f, '1h') && watched(f, { changedAt: f.ago('2s') }),
  ),
  quiet('lease/expired', 'a lock that an old version left behind', (f) =>
    lease(f, 'widget-operator-old', { renewTime: f.ago('9h') }),
  ),
  quiet('lease/expired', 'election has been turned off', (f) => {
    f.container.args = ['--leader-elect=false'];
    renewed(f, '20m');
  }),

  fires('lease/no-leader', 'released, and never taken again', (f) =>
    Object.assign(renewed(f, '20m'), { holderIdentity: '' }),
  ),
  quiet('lease/no-leader', 'in the middle of a handover', (f) => Object.assign(f.lease.spec, { holderIdentity: '' })),

  fires(
    'lease/held-by-dead-pod',
    'an evicted owner',
    forLife((f) => twin(f, '6d5f7b9c4-b2c4d', { phase: 'Failed', reason: 'Evicted' })),
    {
      summary: /which is Evicted/,
      fix: /delete configmap\/widget-operator-lock/,
    },
  ),
  quiet(
    'lease/held-by-dead-pod',
    'an owner that runs',
    forLife((f) => f.pod),
  ),

  fires(
    'lease/rollout-deadlock',
    'the new pod waits for the lock',
    successor('"Attempting to acquire leader lease..." lock="widgets/widget-operator-lock"'),
    { fix: /Recreate/ },
  ),
  quiet('lease/rollout-deadlock', 'the new pod waits for something else', successor('warming the cache')),

  fires(
    'lease/forbidden',
    'no rule for leases',
    (f) => {
      f.role.rules.pop();
      f.remove(f.lease);
      f.log(refusal(), { times: 5 });
    },
    { severity: 'critical', fix: /--verb=get,create,update/ },
  ),
  fires(
    'lease/forbidden',
    'a platform that protects the namespace',
    (f) => f.log(refusal(': platform authz: the namespace is managed'), { times: 5 }),
    { fix: /No RBAC rule can allow this/ },
  ),
  quiet('lease/forbidden', 'the rule has been added since', (f) => f.log(refusal(), { times: 5 })),

  fires(
    'lease/cannot-acquire',
    'no way to the API server',
    (f) => {
      renewed(f, '20m');
      f.log(
        error(
          `"Error retrieving lease lock" err="dial tcp 192.0.2.1:443: connect: no route to host" lock="widgets/widget-operator-lock"`,
        ),
        { times: 9 },
      );
    },
    { summary: /could not reach the API server/, causedBy: [] },
  ),
  quiet('lease/cannot-acquire', 'errors, while the lock is renewed all the same', (f) =>
    f.log(error(`${LOCK_ERROR}: i/o timeout`), { times: 9 }),
  ),

  fires(
    'lease/lost',
    'a clean exit after a missed renewal',
    lostWith(
      [
        error(`${LOCK_ERROR}: context deadline exceeded`),
        'W0101 10:00:01.000000       1 leaderelection.go:75] leader election lost',
      ],
      0,
    ),
    {
      summary: /did not answer in time/,
    },
  ),
  fires(
    'lease/lost',
    'a Java operator',
    lostWith(['2026-01-01 10:00:00 INFO  LeaderElectionManager:113 - Stopped leading for identity: a. Exiting.']),
  ),
  quiet('lease/lost', 'another error ended it', lostWith([error('cannot open the store: disk full')])),

  fires('lease/flapping', 'six handovers in ten minutes', handovers(6), { confidence: 'confirmed' }),
  quiet('lease/flapping', 'a rollout', handovers(3)),
  quiet('lease/flapping', 'many handovers over a long life', (f) =>
    Object.assign(f.lease.spec, { leaseTransitions: 900 }),
  ),
];
