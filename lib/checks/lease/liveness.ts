import type { Lock } from '@/lib/discovery/locks';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf } from '@/lib/snapshot/objects';
import type { LockObservation } from '@/lib/snapshot/snapshot';
import { latest, MINUTE, SECOND } from '@/lib/text/time';
import type { Model } from '../scene';

export type Liveness =
  | { state: 'live' | 'for-life' | 'released' | 'unwatched' | 'in-doubt' }
  | { state: 'expired'; likely: boolean; how: string };

/** The longest that a lock in doubt is watched before it is called expired. */
export const LOOK_AGAIN_MS = 18 * SECOND;
/** A dump cannot be watched, so the holder's clock is allowed to be this far behind. */
const SKEW_MS = MINUTE;
const DEFAULT_DURATION_S = 15;

export function observationOf(model: Model, lock: Lock): LockObservation | undefined {
  return model.view.snapshot.observations?.locks[keyOf(lock.object)];
}

export function durationOf({ record }: Lock): number {
  return (record?.leaseDurationSeconds ?? DEFAULT_DURATION_S) * SECOND;
}

/** Judges a lock as client-go does, by when it was last seen to change. `renewTime` is the holder's clock, and only a hint. */
export function livenessOf(model: Model, lock: Lock): Liveness {
  const { record, object } = lock;
  if (!record) return { state: 'for-life' };
  if (!lock.holder) return { state: 'released' };
  const duration = durationOf(lock);
  const limit = duration + model.settings.graceMs;
  const stampAge = model.age(record.renewTime ?? record.acquireTime);
  const observation = observationOf(model, lock);
  if (!observation) {
    return stampAge > limit + SKEW_MS
      ? { state: 'expired', likely: true, how: "Judged from one reading, so it rests on the holder's clock." }
      : { state: 'live' };
  }

  const kind =
    object.kind === 'Lease' ? Kinds.Lease : object.kind === 'ConfigMap' ? Kinds.ConfigMapHeader : Kinds.EndpointsHeader;
  const { watchedSince } = model.view.list(kind, namespaceOf(object));
  if (!watchedSince)
    return { state: stampAge <= limit || model.age(observation.changedAt) <= limit ? 'live' : 'unwatched' };
  const quiet = model.age(latest([observation.changedAt, observation.firstSeen, watchedSince]));
  const looksOld = !observation.changedAt && !(stampAge <= limit);
  if (quiet > limit || (looksOld && quiet >= duration)) {
    return { state: 'expired', likely: false, how: 'It was watched for longer than its duration, and did not change.' };
  }
  if (!looksOld) return { state: 'live' };
  return quiet < LOOK_AGAIN_MS
    ? { state: 'in-doubt' }
    : {
        state: 'expired',
        likely: true,
        how: 'It did not change while watched, though that was for less than its duration.',
      };
}
