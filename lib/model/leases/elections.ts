import type { Operator } from '@/lib/discovery/inventory';
import type { Lock } from '@/lib/discovery/locks';
import { electsByFlag } from '@/lib/discovery/settings';
import type { Reason } from '@/lib/errors/hints';
import { decidingCause } from '@/lib/errors/parse';
import { saysElectionLost } from '@/lib/logs/fatal-line';
import { replicasOf, statusesOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy, type Some, sortBy, unique } from '@/lib/text/collections';
import { earliest, MINUTE, toMs } from '@/lib/text/time';
import type { LogError } from '../errors/observed';
import { exitErrorsOf } from '../errors/streams';
import { type Model, once } from '../model';
import { type Crash, crashOf } from '../pods/crashes';
import { logsOf } from '../pods/logs';
import { isDown, podOwnerOf } from '../pods/owners';
import { PEERS_FOR_SHARED_CAUSE, SAME_OUTAGE_MS, START_UP_LOCK_MS } from '../thresholds';
import { isHeld, type Liveness, livenessOf } from './liveness';

const BUCKET = /\d+-of-(\d+)$/;

/** Beside Leases that are renewed, an expired one is mostly left over: from an old version, or a feature turned off. */
function isStillInUse(lock: Lock, held: Lock[]): boolean {
  const stem = ({ object }: Lock) => object.metadata.name.replace(BUCKET, 'of-$1');
  if (BUCKET.test(lock.object.metadata.name) && held.some((other) => stem(other) === stem(lock))) return true;
  const started = earliest(lock.pod?.status.containerStatuses.map(({ state }) => state.running?.startedAt) ?? []);
  return toMs(lock.record?.renewTime) > toMs(started);
}

/** The Leases that matter for a workload and are not being renewed, the most telling first. */
function expiredLeases(model: Model, locks: Lock[]): Lock[] {
  const held = locks.filter((lock) => isHeld(model, lock));
  const expired = locks.filter((lock) => !held.includes(lock) && (held.length === 0 || isStillInUse(lock, held)));
  const freshest = Math.max(...expired.map(({ record }) => toMs(record?.renewTime) || 0));
  return sortBy(
    expired,
    ({ record }) => !(freshest - toMs(record?.renewTime) < MINUTE),
    ({ holder }) => !holder,
    ({ object }) => object.metadata.name,
  );
}

/** A Lease that was released just after a container started guards a step of the start, such as a migration. */
function isStartUpLock(model: Model, workload: Workload, { record, holder }: Lock): boolean {
  if (!record || holder || electsByFlag(workload)) return false;
  const runs = model
    .podsOf(workload)
    .flatMap(statusesOf)
    .flatMap(({ state, lastState }) => [state.running, lastState.terminated]);
  return runs.some((run) => {
    const heldFor = toMs(record.renewTime) - toMs(run?.startedAt);
    return heldFor >= 0 && heldFor < START_UP_LOCK_MS;
  });
}

/** A workload that elects a leader, and the Lease of its that nobody renews. */
export interface LeaderlessWorkload {
  operator: Operator;
  workload: Workload;
  lock: Lock;
  liveness: Liveness;
  /** None of its pods runs, which is then the fault. */
  isStopped: boolean;
}

export const leaderlessWorkloads = once((model): LeaderlessWorkload[] =>
  model.inventory.operators.flatMap((operator) =>
    [...groupBy(operator.locks, ({ workload }) => workload)].flatMap(([workload, locks]) => {
      if (!workload || electsByFlag(workload) === false || replicasOf(workload).wanted === 0) return [];
      const [lock] = expiredLeases(
        model,
        locks.filter((each) => !isStartUpLock(model, workload, each)),
      );
      if (!lock) return [];
      const podOwner = podOwnerOf(model, workload);
      const isStopped = podOwner.unread ? replicasOf(workload).ready === 0 : isDown(model, podOwner);
      const liveness = livenessOf(model, lock);
      model.view.inDoubt ||= liveness.state === 'in-doubt' && !isStopped;
      return { operator, workload, lock, liveness, isStopped };
    }),
  ),
);

/** A container that ended itself because it could not renew its Lease. */
export interface LostElection {
  operator: Operator;
  workload: KubeObject;
  crash: Crash;
  errors: Some<LogError>;
}

/** After the restart the Lease looks healthy, and only the log of the run before says what happened. */
export const lostElections = once((model): LostElection[] =>
  model.inventory.operators.flatMap((operator) =>
    logsOf(model, operator).flatMap(({ owner: workload, pod, status }) => {
      const crash = crashOf(model, status);
      if (!crash || crash.termination.reason === 'OOMKilled') return [];
      const errors = exitErrorsOf(model, workload, pod, status);
      return errors.some(({ signature }) => saysElectionLost(signature))
        ? { operator, workload, crash, errors: errors as Some<LogError> }
        : [];
    }),
  ),
);

const OF_API_SERVER: Reason[] = [
  'election-lost',
  'lease-error',
  'deadline',
  'timeout',
  'refused',
  'reset',
  'connection-lost',
  'no-route',
  'etcd',
];

/** Runs of lost elections in several operators, each within moments of the next, for a reason that they can share. */
export const apiServerOutages = once((model): Some<LostElection>[] => {
  const at = ({ crash }: LostElection) => toMs(crash.termination.finishedAt);
  const candidates = lostElections(model).filter(
    (each) => at(each) && OF_API_SERVER.includes(decidingCause(each.errors[0].causes).reason),
  );
  const runs: Some<LostElection>[] = [];
  for (const loss of sortBy(candidates, at)) {
    const run = runs.at(-1);
    if (run && at(loss) - at(run.at(-1) ?? loss) <= SAME_OUTAGE_MS) run.push(loss);
    else runs.push([loss]);
  }
  return runs.filter((run) => unique(run.map(({ operator }) => operator)).length >= PEERS_FOR_SHARED_CAUSE);
});
