import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isReady, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import { excerpt } from '@/lib/text/words';
import { needsOf } from '../complaints';
import { Link } from '../links';
import type { PodCheck } from './site';

const SCHEDULING_ADVICE: [RegExp, string][] = [
  [/Insufficient/, 'Add capacity, or lower the requests of the pod.'],
  [/unbound .*PersistentVolumeClaim|persistentvolumeclaim/i, 'Find out why its PersistentVolumeClaim is not bound.'],
  [/anti-affinity/, 'Add a node, or relax the anti-affinity or the number of replicas.'],
  [/affinity|selector/, 'Label a node to match, or correct the node selector or affinity.'],
  [/taint|unschedulable/, 'Uncordon a node, or add the toleration that the pod lacks.'],
];

export const unscheduled: PodCheck = (model, { owner }, pod) => {
  const condition = conditionOf(pod, 'PodScheduled');
  if (pod.spec.nodeName && condition?.status !== 'False') return [];
  const [event] = model.recentEvents(pod, /FailedScheduling/);
  const reason = (condition?.status === 'False' && (condition.message ?? condition.reason)) || event?.message;
  if (!reason) return [];
  return [
    {
      code: 'workload/unschedulable',
      summary: `A pod of ${titleOf(owner)} cannot be scheduled: ${excerpt(reason.replace(/\.? preemption: .*/s, ''), 260)}.`,
      since: condition?.lastTransitionTime ?? podStart(pod),
      transient: true,
      evidence: [...(condition ? [model.condition(pod, condition)] : []), ...(event ? [model.event(event)] : [])],
      needs: [reason, event?.message].flatMap((text) => needsOf(model, text)),
      fix: {
        summary:
          SCHEDULING_ADVICE.find(([pattern]) => pattern.test(reason))?.[1] ?? 'Remove what the scheduler reports.',
        commands: [model.kubectl.on(pod, 'describe'), model.kubectl.run(undefined, 'describe', 'nodes')],
        edits: owner,
      },
    },
  ];
};

/** Whatever else the status of such a pod says is out of date, because its kubelet is not reporting. */
export const onDeadNode: PodCheck = (model, { owner }, pod) => {
  const node = isReady(pod) ? undefined : model.view.find(Kinds.Node, undefined, pod.spec.nodeName);
  const ready = node && conditionOf(node, 'Ready');
  if (!node || !ready || ready.status === 'True') return [];
  const { name } = node.metadata;
  const shared = { since: ready.lastTransitionTime, transient: true, evidence: [model.condition(node, ready)] };
  const fix = {
    summary: `Bring the node back. If it is gone for good, force the pod off it; do that only once the machine is off, or two copies will run.`,
    commands: [model.kubectl.on(node, 'describe'), model.kubectl.on(pod, 'delete', '--force', '--grace-period=0')],
  };
  return [
    {
      ...shared,
      fix,
      code: 'workload/node-not-ready',
      object: refOf(node),
      summary: `Node ${name} is not ready: ${excerpt(ready.message ?? ready.reason)}.`,
      breaks: [Link.object(node)],
    },
    {
      ...shared,
      fix,
      code: 'workload/not-ready',
      summary: `A pod of ${titleOf(owner)} is stranded on node ${name}.`,
      needs: [Link.object(node)],
    },
  ];
};
