import type { Operator } from '@/lib/discovery/inventory';
import type { Lock } from '@/lib/discovery/locks';
import { electsByFlag } from '@/lib/discovery/settings';
import { Kinds } from '@/lib/snapshot/kinds';
import { isActive, refOf, replicasOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy, sortBy } from '@/lib/text/collections';
import { earliest, formatTime, MINUTE, toIso, toMs } from '@/lib/text/time';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import { listPods, type Model } from '../scene';
import { durationOf, livenessOf } from './liveness';

const BUCKET = /\d+-of-(\d+)$/;

/** Beside locks that are alive, a dead one is mostly debris: of an old version, an init container, a feature turned off. */
function isStillInUse(lock: Lock, alive: Lock[]): boolean {
  const family = ({ object }: Lock) => object.metadata.name.replace(BUCKET, 'of-$1');
  if (BUCKET.test(lock.object.metadata.name) && alive.some((other) => family(other) === family(lock))) return true;
  const started = earliest(lock.pod?.status.containerStatuses.map(({ state }) => state.running?.startedAt) ?? []);
  return toMs(lock.record?.renewTime) > toMs(started);
}

/** The locks that matter for a workload and are not being renewed, the most telling first. */
export function expiredLeases(model: Model, locks: Lock[]): Lock[] {
  const alive = locks.filter((lock) => ['live', 'for-life'].includes(model.shared(livenessOf, lock).state));
  const dead = locks.filter((lock) => !alive.includes(lock) && (alive.length === 0 || isStillInUse(lock, alive)));
  const freshest = Math.max(...dead.map(({ record }) => toMs(record?.renewTime) || 0));
  return sortBy(
    dead,
    ({ record }) => !(freshest - toMs(record?.renewTime) < MINUTE),
    ({ holder }) => !holder,
    ({ object }) => object.metadata.name,
  );
}

export function electingWorkloads({ locks }: Operator): [Workload, Lock[]][] {
  return [...groupBy(locks, ({ workload }) => workload)].flatMap(([workload, own]) =>
    workload && electsByFlag(workload) !== false && replicasOf(workload).wanted > 0
      ? [[workload, own] as [Workload, Lock[]]]
      : [],
  );
}

function describe(
  model: Model,
  workload: Workload,
  lock: Lock,
): Pick<Draft, 'code' | 'summary' | 'evidence' | 'since' | 'likely' | 'transient'> | undefined {
  const liveness = model.shared(livenessOf, lock);
  const { object, record, holder, pod } = lock;
  const renewed = formatTime(record?.renewTime);
  if (liveness.state === 'released') {
    return {
      code: 'lease/no-leader',
      summary: `${titleOf(object)} has had no holder since ${renewed}, so no replica of ${titleOf(workload)} is leading.`,
      since: record?.renewTime,
      transient: true,
      evidence: [model.fact(object, 'holderIdentity is empty. A candidate would take such a lock at once.')],
    };
  }
  if (liveness.state !== 'expired') return undefined;
  const who = pod
    ? `its holder, pod ${pod.metadata.name}, has stopped renewing it`
    : `its holder ${model.shared(listPods, workload).unread ? 'has stopped' : 'is gone'} and no replica has taken over`;
  return {
    code: 'lease/expired',
    likely: liveness.likely,
    summary: `${titleOf(object)} was last renewed at ${renewed}: ${who}, so ${titleOf(workload)} has no leader.`,
    since: record?.renewTime && toIso(toMs(record.renewTime) + durationOf(lock) || 0),
    evidence: [model.fact(object, `Held by ${holder} for ${durationOf(lock) / 1000}s at a time. ${liveness.how}`)],
  };
}

export const expiry: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    for (const [workload, locks] of electingWorkloads(operator)) {
      const [lock] = expiredLeases(model, locks);
      const isDown = model.isBroken(Link.running(workload));
      if (!lock) continue;
      if (model.shared(livenessOf, lock).state === 'in-doubt' && !isDown) model.view.inDoubt = true;
      const fault = describe(model, workload, lock);
      const pod = lock.pod ?? model.podsOf(workload).find(isActive);
      if (!fault) continue;
      const { namespace } = workload.metadata;
      yield {
        ...fault,
        object: refOf(lock.object),
        operator,
        severity: 'critical',
        onlyAsSymptom: isDown,
        needs: [
          Link.running(workload),
          Link.leading(workload),
          Link.sight(Kinds.Pod, namespace),
          Link.sight('log', namespace),
        ],
        breaks: [Link.working(workload)],
        fix: {
          summary:
            'Read the log for why it does not campaign, then restart it. The lock itself needs no change: a new process takes it over.',
          commands: [
            ...(pod ? [model.kubectl.on(pod, 'logs', '--all-containers', '--tail=200')] : []),
            model.kubectl.restart(workload),
          ],
        },
      };
    }
  }
};
