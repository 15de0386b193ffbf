import { fires, quiet } from '@/lib/testing';
import { renewed } from '@/lib/testing/leases';

/** The pod started five hours ago. client-go leaves a released Lease with no holder and a duration of one second. */
const releasedAt = (ago, args) => (f) => {
  f.container.args = args;
  Object.assign(renewed(f, ago), { holderIdentity: '', leaseDurationSeconds: 1 });
};

export default [
  fires('lease/no-leader', 'released, and never taken again', (f) =>
    Object.assign(renewed(f, '20m'), { holderIdentity: '' }),
  ),
  quiet('lease/no-leader', 'in the middle of a handover', (f) => Object.assign(f.lease.spec, { holderIdentity: '' })),

  quiet('lease/no-leader', 'a lock that is taken once at the start, and released', releasedAt('4h59m55s', [])),
  fires(
    'lease/no-leader',
    'released at the start by a process that is told to elect a leader',
    releasedAt('4h59m55s', ['--leader-elect']),
  ),
  fires('lease/no-leader', 'released after hours, by a process that has no flag for it', releasedAt('20m', [])),
];
