import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isActive, namespaceOf, refOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import { latest } from '@/lib/text/time';
import type { Check } from '../finding';
import { Link } from '../links';

/** A leader-for-life lock is freed only when its pod object is deleted, and eviction leaves the object in place. */
export const deadHolder: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    for (const { object, record, holder = '', workload, pod: known } of operator.locks) {
      if (record || !workload || (known && isActive(known))) continue;
      const read = known
        ? { state: 'found' as const, value: known }
        : model.view.get(Kinds.Pod, namespaceOf(object), holder);
      const pod = read.state === 'found' ? read.value : undefined;
      if (pod ? isActive(pod) : read.state !== 'absent') continue;
      const fate = pod
        ? (pod.status.reason ?? (pod.metadata.deletionTimestamp ? 'stuck terminating' : pod.status.phase))
        : 'gone';
      const ended =
        pod &&
        latest([
          conditionOf(pod, 'Ready')?.lastTransitionTime,
          ...statusesOf(pod).map(({ state }) => state.terminated?.finishedAt),
        ]);
      yield {
        code: 'lease/held-by-dead-pod',
        object: refOf(object),
        operator,
        severity: 'critical',
        summary: `${titleOf(object)} is a leader-for-life lock held by pod ${holder}, which is ${fate}, so no new pod of ${titleOf(workload)} can lead.`,
        since: pod?.metadata.deletionTimestamp ?? ended,
        transient: true,
        evidence: [
          model.fact(object, `Its only owner is Pod ${holder}. It is freed when that object is deleted.`),
          ...(pod ? [model.fact(pod, `phase: ${pod.status.phase}; ${pod.status.message ?? fate}`)] : []),
        ],
        breaks: [Link.leading(workload), Link.working(workload)],
        needs: pod?.spec.nodeName ? [Link.object({ kind: 'Node', name: pod.spec.nodeName })] : [],
        fix: {
          summary: `Delete the lock, which holds no data; a waiting pod takes over at once.${pod?.metadata.deletionTimestamp ? ' Be sure first that the old pod no longer runs, or two leaders will.' : ''} operator-sdk 0.13 and later do this by themselves after an eviction.`,
          commands: [model.kubectl.on(object, 'delete')],
        },
      };
    }
  }
};
