import { lastEdited, lastTransition, restampKey } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { memoizeWeakly } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { once } from '../model';
import { RESTAMP_WINDOW_MS, RESTAMPS, STILL_RESTAMPED_MS } from '../thresholds';
import { reportsTrouble } from './health';
import type { KindListing } from './listings';
import { healthIn } from './taught';

interface StatusLoop {
  resource: CustomResource;
  /** How often the time of its conditions changed. */
  restamps: number;
}

/** Whatever is in a loop has the latest transition of its kind, at almost any moment. */
const latestToTurn = memoizeWeakly((items: CustomResource[]) => {
  let newest: { resource?: CustomResource; time: string } = { time: '' };
  for (const resource of items)
    for (const { lastTransitionTime: time = '' } of resource.status?.conditions ?? [])
      if (time > newest.time && toMs(time)) newest = { resource, time };
  return newest.resource;
});

/** A write of status that renews a timestamp sets off the next reconcile, and leaves the generation as it is. */
export const statusLoopIn = once((model, { items, watchedSince }: KindListing): StatusLoop | undefined => {
  const { observations } = model.view.snapshot;
  const resource = latestToTurn(items);
  const turned = toMs(resource && lastTransition(resource));
  if (
    !observations ||
    !resource ||
    !(turned > toMs(lastEdited(resource)) + STILL_RESTAMPED_MS) ||
    reportsTrouble(healthIn(model, resource))
  )
    return undefined;
  const seen = (observations.rewrites[restampKey(resource)] ?? []).filter(
    ({ at }) => model.age(at) < RESTAMP_WINDOW_MS,
  );
  const isGoing = model.age(seen.at(-1)?.at) < STILL_RESTAMPED_MS;
  if (seen.length >= RESTAMPS && isGoing) return { resource, restamps: seen.length };
  const wasJustNow =
    turned > toMs(observations.since) - STILL_RESTAMPED_MS && !(model.age(watchedSince) > STILL_RESTAMPED_MS);
  model.view.inDoubt ||= wasJustNow || (isGoing && model.age(watchedSince) < RESTAMP_WINDOW_MS);
  return undefined;
});
