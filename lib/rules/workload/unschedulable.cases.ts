import { fires, quiet } from '@/lib/testing';

const unscheduled = (since) => (f) => {
  f.down();
  delete f.pod.spec.nodeName;
  const message = '0/3 nodes are available: 3 Insufficient cpu. preemption: not helpful.';
  f.pod.status = {
    phase: 'Pending',
    conditions: [{ type: 'PodScheduled', status: 'False', message, lastTransitionTime: f.ago(since) }],
  };
  f.pod.metadata.creationTimestamp = f.ago(since);
  f.remove(f.webhooks);
};

export default [
  fires('workload/unschedulable', 'no node has room', unscheduled('10m'), {
    summary: /Insufficient cpu\.$/,
    fix: /Add capacity/,
  }),
  quiet('workload/unschedulable', 'within the grace', unscheduled('20s')),
];
