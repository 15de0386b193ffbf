import type { Lock } from '@/lib/discovery/locks';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf } from '@/lib/snapshot/objects';
import type { LockObservation } from '@/lib/snapshot/snapshot';
import { latest, SECOND } from '@/lib/text/time';
import { type Model, once } from '../model';
import { CLOCK_SKEW_MS, DEFAULT_LEASE_SECONDS, LEASE_WATCH_MS } from '../thresholds';

/** `late` has not been renewed within its duration, and is still within the grace. */
export type Liveness =
  | { state: 'live' | 'for-life' | 'released' | 'unwatched' | 'in-doubt' | 'late' }
  | { state: 'expired'; likely: boolean; how: string };

const EXPIRED_BY_ITS_CLOCK: Liveness = {
  state: 'expired',
  likely: true,
  how: "This is from one reading, so it rests on the holder's clock.",
};

export function observationOf(model: Model, lock: Lock): LockObservation | undefined {
  return model.view.snapshot.observations?.locks[keyOf(lock.object)];
}

export function durationOf({ record }: Lock): number {
  return (record?.leaseDurationSeconds ?? DEFAULT_LEASE_SECONDS) * SECOND;
}

/** As client-go does, by when the Lease was last seen to change. `renewTime` is the holder's clock, and only a hint. */
export const livenessOf = once((model, lock: Lock): Liveness => {
  const { record, object } = lock;
  if (!record) return { state: 'for-life' };
  if (!lock.holder) return { state: 'released' };
  const duration = durationOf(lock);
  const limit = duration + model.settings.graceMs;
  const stampAge = model.age(record.renewTime ?? record.acquireTime);
  const observation = observationOf(model, lock);
  if (!observation) {
    if (stampAge > limit + CLOCK_SKEW_MS) return EXPIRED_BY_ITS_CLOCK;
    return { state: stampAge > duration + CLOCK_SKEW_MS ? 'late' : 'live' };
  }

  const kind =
    object.kind === 'Lease' ? Kinds.Lease : object.kind === 'ConfigMap' ? Kinds.ConfigMapHeader : Kinds.EndpointsHeader;
  const { watchedSince } = model.view.list(kind, namespaceOf(object));
  if (!watchedSince)
    return { state: stampAge <= limit || model.age(observation.changedAt) <= limit ? 'live' : 'unwatched' };
  const quiet = model.age(latest([observation.changedAt, observation.firstSeen, watchedSince]));
  // A one-shot run holds a Lease that is as old as the run.
  const stampAgeWhenRead =
    stampAge - (observation.changedAt ? Number.POSITIVE_INFINITY : model.age(observation.firstSeen) - quiet);
  const looksOld = !observation.changedAt && !(stampAgeWhenRead <= limit);
  if (quiet > limit || (looksOld && quiet >= duration))
    return { state: 'expired', likely: false, how: 'It was watched for longer than its duration, and did not change.' };
  if (quiet > duration) return { state: 'late' };
  if (!looksOld && !(stampAgeWhenRead > duration)) return { state: 'live' };
  // A snapshot file cannot be watched any longer.
  const isSaved = model.view.snapshot.cluster.source === 'dump';
  if (quiet < LEASE_WATCH_MS)
    return isSaved && stampAgeWhenRead > limit + CLOCK_SKEW_MS ? EXPIRED_BY_ITS_CLOCK : { state: 'in-doubt' };
  return looksOld
    ? {
        state: 'expired',
        likely: true,
        how: 'It did not change while watched, though that was for less than its duration.',
      }
    : { state: 'late' };
});

export function isHeld(model: Model, lock: Lock): boolean {
  return ['live', 'for-life'].includes(livenessOf(model, lock).state);
}
