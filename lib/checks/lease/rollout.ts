import { isActive, isReady, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { toMs } from '@/lib/text/time';
import type { Check } from '../finding';
import { Link } from '../links';
import { crashOf } from '../workload/crashes';
import { revisionOf, waitsForLock } from '../workload/readiness';
import { livenessOf } from './liveness';

export const rolloutDeadlock: Check = function* (model) {
  for (const { operator, workload, pods } of model.workloads()) {
    const lock = operator.locks.find(
      (own) =>
        own.workload === workload && own.pod && ['live', 'for-life'].includes(model.shared(livenessOf, own).state),
    );
    const leader = lock?.pod;
    if (!lock || !leader || !isReady(leader) || workload.kind !== 'Deployment') continue;
    const runsUnready = (pod: Pod) =>
      isActive(pod) &&
      !isReady(pod) &&
      pod.status.containerStatuses.length > 0 &&
      pod.status.containerStatuses.every((status) => status.state.running && !crashOf(model, status));
    const isNewer = (pod: Pod) =>
      revisionOf(pod) !== revisionOf(leader) && !(toMs(podStart(pod)) < toMs(podStart(leader)));
    const successor = pods.find((pod) => runsUnready(pod) && isNewer(pod));
    const waits = successor && waitsForLock(model, operator, successor);
    if (!successor || waits === false) continue;
    yield {
      code: 'lease/rollout-deadlock',
      object: refOf(workload),
      operator,
      severity: 'warning',
      likely: waits === undefined,
      summary: `The rollout of ${titleOf(workload)} is deadlocked: the new pod is not ready until it holds ${titleOf(lock.object)}, and the old pod keeps that until the new one is ready.`,
      since: podStart(successor),
      transient: true,
      evidence: [
        model.fact(lock.object, `Held by ${leader.metadata.name}, of the old revision.`),
        model.fact(
          successor,
          `Runs and is not ready${waits ? '; its log ends waiting for the lock' : '; its log was not read'}.`,
        ),
      ],
      breaks: [Link.leading(workload)],
      fix: {
        summary:
          'Use the Recreate strategy, so that the old leader stops first. The operator is down for the length of one start.',
        commands: [model.kubectl.merge(workload, { spec: { strategy: { type: 'Recreate', rollingUpdate: null } } })],
        edits: workload,
      },
    };
  }
};
