import { fires, quiet } from '@/lib/testing';
import { watched } from '@/lib/testing/leases';

const handovers = (times) => (f) =>
  watched(f, {
    changedAt: f.ago('2s'),
    handovers: Array.from({ length: times }, (_, index) => ({ at: f.ago(`${index + 1}m`), holder: `pod-${index}` })),
  });

export default [
  fires('lease/flapping', 'six handovers in ten minutes', handovers(6), { confidence: 'confirmed' }),
  quiet('lease/flapping', 'a rollout', handovers(3)),
  quiet('lease/flapping', 'many handovers over a long life', (f) =>
    Object.assign(f.lease.spec, { leaseTransitions: 900 }),
  ),
];
