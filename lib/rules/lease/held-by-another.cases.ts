import { fires, quiet } from '@/lib/testing';
import { addReplica } from '@/lib/testing/pods';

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
    f.log(PAUSING, { ago: '1h', pod: addReplica(f, '6d5f7b9c4-q2w4z') }),
  ),
  quiet('lease/held-by-another', 'a standby waits for its own leader', (f) =>
    f.log(ATTEMPTING, { ago: '1h', pod: addReplica(f, '6d5f7b9c4-q2w4z') }),
  ),
];
