import { refOf, titleOf } from '@/lib/snapshot/objects';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import { formatDuration, MINUTE } from '@/lib/text/time';
import type { Check } from '../finding';
import { Link } from '../links';
import { observationOf } from './liveness';

const WINDOW_MS = 10 * MINUTE;
/** A rollout of several replicas can hand the lock over three or four times. */
const HANDOVERS_IN_WINDOW = 5;
const LIFETIME_HANDOVERS = 15;

export const flapping: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    const busiestFirst = sortBy(operator.locks, ({ record }) => -(record?.leaseTransitions ?? 0));
    for (const lock of uniqueBy(busiestFirst, ({ workload }) => workload)) {
      const { object, record, workload } = lock;
      if (!record || !workload) continue;
      const seen = (observationOf(model, lock)?.handovers ?? []).filter(({ at }) => model.age(at) < WINDOW_MS);
      const total = record.leaseTransitions ?? 0;
      const age = model.age(object.metadata.creationTimestamp);
      const wasSeen = seen.length >= HANDOVERS_IN_WINDOW;
      // The count alone means nothing: only its rate does, and only if the last handover is recent.
      const isImplied =
        total >= LIFETIME_HANDOVERS && age / total < WINDOW_MS && model.age(record.acquireTime) < WINDOW_MS / 2;
      if (!wasSeen && !isImplied) continue;
      const pace = wasSeen
        ? `${seen.length} times in ${formatDuration(WINDOW_MS)}`
        : `${total} times since it was created`;
      yield {
        code: 'lease/flapping',
        object: refOf(object),
        operator,
        severity: 'warning',
        likely: !wasSeen,
        summary: `${titleOf(object)} has changed hands ${pace}, so ${titleOf(workload)} keeps starting its work afresh.`,
        since: seen[0]?.at,
        evidence: [model.fact(object, `leaseTransitions: ${total}; now held by ${lock.holder ?? 'nobody'}.`)],
        needs: [Link.stable(workload), Link.leading(workload)],
        fix: {
          summary:
            'Find out why renewals miss their deadline: a slow API server or etcd, or a throttled CPU. A longer lease duration rides that out.',
          commands: [
            model.kubectl.on(workload, 'logs', '--previous', '--tail=100'),
            model.kubectl.run(undefined, 'get', '--raw', '/readyz?verbose'),
          ],
        },
      };
    }
  }
};
