import { lastEdited, lastTransition, refOf, restampKey, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { memoizeWeakly } from '@/lib/text/collections';
import { SECOND, toMs } from '@/lib/text/time';
import type { Check } from '../finding';
import { healthOf } from './health';
import { resourcesOfAll } from './resources';

/** The times are in whole seconds, so a loop shows as about one a second. A slow poll does not reach this. */
const RESTAMPS = 5;
const WINDOW_MS = 8 * SECOND;
const STILL_GOING_MS = 3 * SECOND;

/** Whatever is in a loop has the latest transition of its kind, at almost any moment. */
const latestToTurn = memoizeWeakly((items: CustomResource[]) =>
  items.reduce<CustomResource | undefined>(
    (best, item) => ((lastTransition(item) ?? '') > ((best && lastTransition(best)) ?? '') ? item : best),
    undefined,
  ),
);

/** A write of status that renews a timestamp sets off the next reconcile, and leaves the generation as it is. */
export const statusLoops: Check = function* (model) {
  const { observations } = model.view.snapshot;
  if (!observations) return;
  for (const { operator, items, watchedSince } of model.shared(resourcesOfAll, undefined)) {
    const resource = latestToTurn(items);
    const turned = toMs(resource && lastTransition(resource));
    if (!resource || !(turned > toMs(lastEdited(resource)) + STILL_GOING_MS)) continue;
    if (healthOf(resource, operator.products).state !== 'ok') continue;
    const seen = (observations.rewrites[restampKey(resource)] ?? []).filter(({ at }) => model.age(at) < WINDOW_MS);
    const isGoing = model.age(seen.at(-1)?.at) < STILL_GOING_MS;
    if (seen.length < RESTAMPS || !isGoing) {
      const wasJustNow =
        turned > toMs(observations.since) - STILL_GOING_MS && !(model.age(watchedSince) > STILL_GOING_MS);
      model.view.inDoubt ||= wasJustNow || (isGoing && model.age(watchedSince) < WINDOW_MS);
      continue;
    }
    const watch = model.kubectl.on(resource, 'get', '-o', 'yaml', '--watch');
    yield {
      code: 'reconcile/rewrite-loop',
      object: refOf(resource),
      variant: 'status',
      operator,
      severity: 'warning',
      summary: `The status of ${titleOf(resource)} is being rewritten in a loop: its conditions get a new time every second, though its spec stands still.`,
      transient: true,
      evidence: [
        {
          source: titleOf(resource),
          text: `lastTransitionTime changed ${seen.length} times in ${WINDOW_MS / SECOND}s.`,
          command: watch,
        },
      ],
      fix: {
        summary:
          'Each write of status sets off the next reconcile, which is a bug in the operator. Watch which field changes, and look for a release that fixes it.',
        commands: [watch],
      },
    };
  }
};
