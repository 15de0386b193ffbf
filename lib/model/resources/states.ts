import { hasStatusSubresource } from '@/lib/discovery/crd-permissions';
import type { Product } from '@/lib/knowledge/product';
import { lastEdited, lastTransition } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { memoizedFilter, memoizeWeakly, sortBy, unique } from '@/lib/text/collections';
import { formatDuration, formatTime, HOUR, latest, MINUTE, toMs } from '@/lib/text/time';
import { isManagedCertificate, lateRenewalOfResource } from '../certificates/managed';
import { type Model, once } from '../model';
import { BEHIND_SIBLINGS_FACTOR, FEW_RESOURCES, GRACES_TO_STALL, SHORTEST_STALL_MS } from '../thresholds';
import { type Health, healthOf } from './health';
import { type Exclusion, exclusionOf, type KindListing, listingOf, resourcesOf } from './listings';
import { stoppedParts } from './owned';
import { healthIn } from './taught';

/** A resource's status, held against its spec, its siblings and its operator's scope. */
export interface ResourceState extends Omit<Health, 'state'> {
  resource: CustomResource;
  state: Exclude<Health['state'], 'blank'> | 'behind' | 'deleting' | 'paused' | 'untouched' | 'ignored';
  exclusion?: Exclusion;
}

export function pauseOf({ spec, status, metadata }: CustomResource, products: Product[]): string | undefined {
  if (spec.paused || status?.controlPaused) return 'spec.paused';
  if (spec.suspend) return 'spec.suspend';
  if (/^(unmanaged|removed)$/i.test(spec.managementState ?? '')) return `managementState: ${spec.managementState}`;
  const marks = Object.entries({ ...metadata.labels, ...metadata.annotations });
  const known = products.flatMap(({ pausedBy = [] }) => pausedBy);
  const mark = marks.find(
    ([key, value]) =>
      known.includes(key) || known.includes(`${key}=${value}`) || (/\/paused?$/.test(key) && /^(true|)$/.test(value)),
  );
  return (
    mark?.join(': ') ??
    status?.conditions.find(({ type, status: value }) => /Paused$/.test(type) && value === 'True')?.type
  );
}

function isRoutineStatus(detail: string, products: Product[]): boolean {
  return products.some(({ routineStatuses = [] }) => routineStatuses.some((source) => new RegExp(source).test(detail)));
}

/** How many changes of its spec the operator has not taken up. */
export function changesWaiting({ metadata, status }: CustomResource): number {
  const ofConditions = (status?.conditions ?? []).map(({ observedGeneration = 0 }) => observedGeneration);
  const observed = status?.observedGeneration ?? Math.max(0, ...ofConditions);
  return observed > 0 ? Math.max((metadata.generation ?? 0) - observed, 0) : 0;
}

/** When a controller last wrote this resource's status. */
export function lastWorkOn(resource: CustomResource): (string | undefined)[] {
  const writes = resource.metadata.managedFields.filter(({ subresource }) => subresource === 'status');
  return [lastTransition(resource), resource.schedule?.last, ...writes.map(({ time }) => time)];
}

/** The garbage collector's finalizers. Without `orphan`, what was meant to be kept is deleted with its owner. */
export const OF_GARBAGE_COLLECTOR = ['orphan', 'foregroundDeletion'];

/** Kinds that record one run. That it failed is its owner's business, and stays on record for good. */
export function runsOnce({ kind }: KubeObject): boolean {
  return /(Run|Backup|Restore|Snapshot|Workflow|Job|Request|Order|Challenge|Report|Task)$/.test(kind);
}

const expectsStatus = once((model, { crd, items, operator }: KindListing): boolean => {
  const statusless = operator.products.flatMap((product) => product.statusless ?? []);
  if (statusless.includes('*') || statusless.includes(crd.spec.names.kind)) return false;
  if (items.some(({ status }) => status)) return true;
  const writesOtherKinds = resourcesOf(model, operator).some((listing) => listing.items.some(({ status }) => status));
  return hasStatusSubresource(crd) && items.length <= FEW_RESOURCES && !writesOtherKinds;
});

/** When each sibling last ran, the latest first. */
const runsOf = memoizeWeakly((items: CustomResource[]) =>
  sortBy(
    items.flatMap(({ schedule }) => toMs(schedule?.last) || []),
    (ms) => -ms,
  ),
);

/** Work that waits with no error: a run that is overdue by the resource's own schedule or its siblings', or a spec not met. */
function lagOf(
  model: Model,
  { items }: KindListing,
  resource: CustomResource,
): Pick<Health, 'detail' | 'since'> | undefined {
  const { schedule, shortfall } = resource;
  if (model.age(schedule?.due) > 0) {
    const last = schedule?.last ? `last ran at ${formatTime(schedule.last)}, and ` : '';
    return { detail: `it ${last}was due again by ${formatTime(schedule?.due)}`, since: schedule?.due };
  }
  const runs = runsOf(items);
  // Nine in ten of its siblings have run since this time.
  const usual = model.now - (runs[Math.floor((runs.length - 2) * 0.9)] ?? Number.NaN);
  const isPeriodic = runs.length > FEW_RESOURCES && usual < HOUR && !schedule?.due;
  if (isPeriodic && model.age(schedule?.last) > BEHIND_SIBLINGS_FACTOR * Math.max(usual, MINUTE))
    return {
      detail: `it last ran at ${formatTime(schedule?.last)}, and its siblings within ${formatDuration(usual)}`,
      since: schedule?.last,
    };
  return shortfall
    ? { detail: shortfall, since: latest(resource.metadata.managedFields.map(({ time }) => time)) }
    : undefined;
}

export function stateOf(model: Model, listing: KindListing, resource: CustomResource): ResourceState {
  const { operator, owners, crd, items } = listing;
  const { uid, finalizers, managedFields, deletionTimestamp, generation = 0 } = resource.metadata;
  // Deletion and pausing are settled first, since the status then means little.
  if (deletionTimestamp)
    return { resource, state: 'deleting', detail: `waiting for ${finalizers.join(', ')}`, since: deletionTimestamp };
  const pause = pauseOf(resource, operator.products);
  if (pause) return { resource, state: 'paused', detail: pause };

  const { state, ...health } = healthIn(model, resource);
  if (state === 'failing')
    return { ...health, resource, state: isRoutineStatus(health.detail, operator.products) ? 'ok' : state };
  // Without a status subresource, every write of status raises the generation too.
  const behind = hasStatusSubresource(crd) ? changesWaiting(resource) : 0;
  // A manifest that was never applied has no status for a good reason.
  const isUntouched =
    state === 'blank' &&
    uid !== undefined &&
    finalizers.length === 0 &&
    !managedFields.some(({ subresource }) => subresource);
  const since = behind ? lastEdited(resource) : health.since;
  const exclusions = isUntouched || behind ? owners.map((owner) => exclusionOf(model, owner, resource)) : [undefined];
  const exclusion = exclusions.every(Boolean) ? exclusions[owners.indexOf(operator)] : undefined;
  if (exclusion) return { resource, state: 'ignored', detail: exclusion.text, since, exclusion };
  if (behind)
    return { resource, state: 'behind', detail: `generation ${generation}, observed ${generation - behind}`, since };
  if (state === 'progressing') return { ...health, resource, state };
  // A status can say Running while nothing runs.
  const stopped = stoppedParts(model).get(resource);
  if (stopped) return { resource, state: 'progressing', detail: stopped };
  if (state !== 'blank') {
    const renewal = lateRenewalOfResource(model, resource);
    if (renewal) return { ...renewal, resource };
    const lag = lagOf(model, listing, resource);
    return lag ? { ...lag, resource, state: 'progressing' } : { ...health, resource, state };
  }
  if (uid === undefined || !expectsStatus(model, listing)) return { ...health, resource, state: 'ok' };
  if (isUntouched && model.view.eventsAbout(resource).length === 0) return { ...health, resource, state: 'untouched' };
  const isOnlyBlank = items.filter(({ status }) => status).length * 2 >= items.length;
  return isOnlyBlank
    ? { resource, state: 'progressing', detail: 'it has no status, unlike its siblings', since }
    : { ...health, resource, state: 'ok' };
}

const mayBeTroubled = memoizedFilter(
  (resource: CustomResource) =>
    resource.metadata.deletionTimestamp ||
    resource.schedule ||
    resource.shortfall ||
    isManagedCertificate(resource) ||
    changesWaiting(resource) ||
    pauseOf(resource, []) ||
    healthOf(resource).state !== 'ok',
);

/** The resources that are anything but fine. Most are, and those are not looked at again until their kind changes. */
export const troubledResources = once((model, listing: KindListing): ResourceState[] => {
  const hasOwnMarks = listing.operator.products.some(({ pausedBy, statuses }) => pausedBy ?? statuses);
  const owners = [...stoppedParts(model).keys()].filter((owner) => listingOf(model, owner) === listing);
  const suspects = hasOwnMarks ? listing.items : unique([...mayBeTroubled(listing.items), ...owners]);
  return suspects.map((resource) => stateOf(model, listing, resource)).filter(({ state }) => state !== 'ok');
});

/** Work under way becomes a fault only after a long time. A status written by the API server's clock has no floor. */
export function hasStalled(model: Model, { since, resource }: ResourceState): boolean {
  const isConditions = resource.status?.conditions.some(({ lastTransitionTime }) => lastTransitionTime === since);
  return model.hasSettled(
    since,
    Math.max(GRACES_TO_STALL * model.settings.graceMs, isConditions ? SHORTEST_STALL_MS : 0),
  );
}

/** How many of an operator's resources have a status that says neither that they are fine nor that they are not. */
export function countNotUnderstood(model: Model, listings: KindListing[]): number {
  return listings.flatMap((listing) => troubledResources(model, listing)).filter(({ state }) => state === 'unknown')
    .length;
}
