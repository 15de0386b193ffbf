import { conditionOf, isActive, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { sortBy } from '@/lib/text/collections';
import { formatTime, HOUR, toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import type { Check } from '../finding';
import { Link } from '../links';
import { revisionOf } from './readiness';

const OVER_OWN_LIMIT = /exceeds the (total )?limit|exceeded its local ephemeral storage limit/;

function evictedAt(pod: Pod): string | undefined {
  return (conditionOf(pod, 'DisruptionTarget') ?? conditionOf(pod, 'Ready'))?.lastTransitionTime ?? podStart(pod);
}

/** An eviction leaves no restart behind: the pod that replaces it starts again from zero. */
export const evictions: Check = function* (model) {
  for (const { operator, workload, pods } of model.workloads()) {
    const running = pods.filter(isActive).map(revisionOf);
    // A rollout since may have been the cure.
    const evicted = sortBy(
      pods.filter((pod) => pod.status.reason === 'Evicted' && running.includes(revisionOf(pod))),
      (pod) => -toMs(evictedAt(pod)),
    );
    const [last] = evicted;
    if (!last || !(model.age(evictedAt(last)) < HOUR)) continue;
    const isOwnLimit = OVER_OWN_LIMIT.test(last.status.message ?? '');
    const recurs = isOwnLimit
      ? evicted.length > 1
      : evicted.filter((pod) => model.age(evictedAt(pod)) < HOUR).length > 2;
    const node = { kind: 'Node', name: last.spec.nodeName ?? '' };
    yield {
      code: 'workload/evicted',
      object: refOf(workload),
      operator,
      severity: recurs ? 'warning' : 'info',
      summary: `The kubelet has evicted ${count(evicted.length, 'pod')} of ${titleOf(workload)}, last at ${formatTime(evictedAt(last))}, ${isOwnLimit ? 'for using more disk than its own limit allows' : 'because its node ran short'}: ${excerpt(last.status.message)}.`,
      since: evictedAt(evicted.at(-1) ?? last),
      evidence: evicted.slice(0, 3).map((pod) => model.fact(pod, `Evicted: ${pod.status.message ?? 'no message'}`)),
      breaks: [Link.stable(workload)],
      fix: isOwnLimit
        ? {
            summary:
              'Raise the ephemeral-storage limit, or the sizeLimit of that volume. Its log counts towards the first.',
            commands: [model.kubectl.on(workload, 'edit')],
            edits: workload,
          }
        : {
            summary: 'Relieve the node, and have the pod request what it uses, so that it is not the first to go.',
            commands: [model.kubectl.on(node.name ? node : last, 'describe')],
          },
    };
  }
};
