import { fires, quiet } from '@/lib/testing';
import { watched } from '@/lib/testing/leases';

const handovers =
  (times, holderOf = (_f, index) => `pod-${index}`) =>
  (f) =>
    watched(f, {
      changedAt: f.ago('2s'),
      handovers: Array.from({ length: times }, (_, index) => ({
        at: f.ago(`${times - index}m`),
        holder: holderOf(f, index),
      })),
    });

export default [
  fires(
    'lease/flapping',
    'one pod takes the lock six times in ten minutes',
    handovers(6, (f, index) => `${f.pod.metadata.name}_${index}`),
    { confidence: 'confirmed', fix: /why renewals miss/ },
  ),
  fires('lease/flapping', 'six pods in a row, of which the last is left', handovers(6), {
    headline: /6 times in 10m, each time to a new pod/,
    fix: /what replaces the pods/,
  }),
  fires(
    'lease/flapping',
    'six pods in a row, of which an earlier one still runs',
    handovers(6, (f, index) => (index === 2 ? f.pod.metadata.name : `pod-${index}`)),
    { fix: /why renewals miss/ },
  ),
  quiet('lease/flapping', 'a rollout', handovers(3)),
  quiet('lease/flapping', 'many handovers over a long life', (f) =>
    Object.assign(f.lease.spec, { leaseTransitions: 900 }),
  ),
];
