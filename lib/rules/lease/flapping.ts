import { holderPod, hostOf, type Lock } from '@/lib/discovery/locks';
import { nodeOf } from '@/lib/graph/nodes';
import { observationOf } from '@/lib/model/leases/liveness';
import type { Model } from '@/lib/model/model';
import { HANDOVER_WINDOW_MS, HANDOVERS_IN_WINDOW, LIFETIME_HANDOVERS } from '@/lib/model/thresholds';
import { isActive, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { formatDuration } from '@/lib/text/time';
import { defineRule } from '../rule';

/** Each term was another pod's, and only the last of them is left: no leader lost the lock while it ran. */
function wereReplaced(model: Model, lock: Lock, workload: Workload, terms: { holder: string }[]): boolean {
  const running = model.podsOf(workload).filter(isActive);
  const hosts = terms.map(({ holder }) => hostOf(holder));
  const isGone = ({ holder }: { holder: string }) => !holderPod({ ...lock, holder }, running);
  return lock.pod !== undefined && unique(hosts).length === hosts.length && terms.slice(0, -1).every(isGone);
}

export default defineRule({
  code: 'lease/flapping',
  signal: 'lease',
  docs: {
    title: 'Leadership keeps changing hands',
    meaning: 'The lock passes from one holder to the next again and again.',
    impact: 'Each new leader fills its caches afresh, so little gets done.',
    decided:
      'Five handovers were seen in ten minutes. Without watching, it is likely if the count of transitions implies such a rate and the last is recent.',
    fix: 'Find why renewals are late: a slow API server, a throttled CPU, or restarts. If each leader was a new pod, find what replaces the pods.',
  },
  on: (model) =>
    model.inventory.operators.flatMap((operator) => {
      const busiestFirst = sortBy(operator.locks, ({ record }) => -(record?.leaseTransitions ?? 0));
      return uniqueBy(busiestFirst, ({ workload }) => workload).map((lock) => ({ operator, lock }));
    }),

  check({ lock }, model) {
    const { object, record, workload } = lock;
    if (!record || !workload) return undefined;
    const seen = (observationOf(model, lock)?.handovers ?? []).filter(({ at }) => model.age(at) < HANDOVER_WINDOW_MS);
    const total = record.leaseTransitions ?? 0;
    const wasSeen = seen.length >= HANDOVERS_IN_WINDOW;
    // The count alone means nothing: only its rate does, and only if the last handover is recent.
    const isImplied =
      total >= LIFETIME_HANDOVERS &&
      model.age(object.metadata.creationTimestamp) / total < HANDOVER_WINDOW_MS &&
      model.age(record.acquireTime) < HANDOVER_WINDOW_MS / 2;
    if (!wasSeen && !isImplied) return undefined;
    const dependsOn = [nodeOf('stable', workload), nodeOf('leading', workload)];
    return {
      at: nodeOf('stable', object),
      object: refOf(object),
      severity: 'warning',
      likely: !wasSeen,
      since: seen[0]?.at,
      sinceIs: 'at-latest',
      dependsOn,
      workload,
      seen,
      total,
    };
  },

  describe({ lock, workload, seen, total, likely }, model) {
    const pace = likely
      ? `${total} times since it was created`
      : `${seen.length} times in ${formatDuration(HANDOVER_WINDOW_MS)}`;
    const headline = `${workload.metadata.name}: leader changed ${pace}`;
    const summary = `${titleOf(lock.object)} has changed hands ${pace}, so ${titleOf(workload)} keeps starting its work afresh.`;
    const evidence = [model.fact(lock.object, `leaseTransitions: ${total}; now held by ${lock.holder ?? 'nobody'}.`)];
    if (!likely && wereReplaced(model, lock, workload, seen))
      return {
        headline: `${headline}, each time to a new pod`,
        summary: `${summary} Its pods are being replaced: none of the earlier leaders still runs.`,
        evidence,
        fix: {
          summary:
            'Find what replaces the pods: rollouts, evictions or deletions. If that was your own work, this ends by itself.',
          commands: [
            model.kubectl.on(workload, 'describe'),
            model.kubectl.run(workload.metadata.namespace, 'get', 'events', '--sort-by=.lastTimestamp'),
          ],
        },
      };
    return {
      headline,
      summary,
      evidence,
      fix: {
        summary:
          'Find out why renewals miss their deadline: a slow API server or etcd, or a throttled CPU. A longer lease duration rides that out.',
        commands: [
          model.kubectl.on(workload, 'logs', '--previous', '--tail=100'),
          model.kubectl.run(undefined, 'get', '--raw', '/readyz?verbose'),
        ],
      },
    };
  },
});
