import { hasStatusSubresource } from '@/lib/discovery/crd-permissions';
import type { Operator } from '@/lib/discovery/inventory';
import { keyOf, lastEdited, replicasOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { isOneShot } from '@/lib/snapshot/snapshot';
import { memoizedFilter, sortBy, unique } from '@/lib/text/collections';
import { MINUTE } from '@/lib/text/time';
import { type Model, once } from '../model';
import { onlyWaitsForLease } from '../pods/logs';
import { REWRITES_PER_MINUTE, REWRITES_UNWATCHED, STILL_REWRITTEN_MS } from '../thresholds';
import { registeringObjects } from '../webhooks/inspection';
import { exclusionOf, listingOf, resourcesOf } from './listings';
import { ownersOf } from './owned';

/** An object whose generation rises faster than people or pipelines edit. */
export interface Rewrite {
  object: KubeObject;
  /** The resource that owns it, or that it is. */
  resource?: CustomResource;
  /** By how much the generation rose while it was watched. Unset where that is inferred from one reading. */
  growth?: number;
  /** The last two field managers to write it. */
  writers: string[];
}

const oftenWritten = memoizedFilter(({ metadata }: KubeObject) => (metadata.generation ?? 0) >= REWRITES_PER_MINUTE);

function rewriteOf(model: Model, object: KubeObject, isSuspect: boolean): Rewrite | undefined {
  const { snapshot } = model.view;
  const { observations } = snapshot;
  const { generation = 0, creationTimestamp, managedFields } = object.metadata;
  // A one-shot run watches nothing until it is in doubt, so what it holds is as old as the run.
  const readingAge = isOneShot(snapshot) ? model.age(observations?.since) : 0;
  const isRecent = model.age(lastEdited(object)) - readingAge <= STILL_REWRITTEN_MS;
  const isFast = generation / model.age(creationTimestamp) > REWRITES_PER_MINUTE / MINUTE;
  const looksBusy =
    managedFields.length > 0 ? isRecent && (isFast || isSuspect || generation >= REWRITES_UNWATCHED) : isFast;
  const samples = (observations?.rewrites[keyOf(object)] ?? []).filter(({ at }) => model.age(at) < MINUTE);
  const growth = generation - (samples[0]?.generation ?? generation);
  const wasSeen =
    model.age(samples.at(-1)?.at) < STILL_REWRITTEN_MS &&
    growth >= (looksBusy && (isFast || isSuspect) ? 2 : REWRITES_PER_MINUTE / (looksBusy ? 4 : 1));
  if (looksBusy && !wasSeen && observations) model.view.inDoubt = true;
  const isImplied = looksBusy && (isSuspect || (!observations && isFast && generation >= REWRITES_UNWATCHED));
  if (!wasSeen && !isImplied) return undefined;
  const recent = managedFields.filter(
    ({ subresource, time }) => !subresource && time !== creationTimestamp && model.age(time) < MINUTE,
  );
  const writers = unique(sortBy(recent, ({ time = '' }) => time).map(({ manager }) => manager)).slice(-2);
  return { object, growth: wasSeen ? growth : undefined, writers: writers.sort() };
}

/** The other installs that would reconcile this very resource, and that lead while its operator does. */
export function rivalsFor(model: Model, resource: CustomResource): Operator[] {
  const { operator, owners = [] } = listingOf(model, resource) ?? {};
  const works = (each: Operator) =>
    !exclusionOf(model, each, resource) &&
    each.workloads
      .slice(0, 1)
      .some(
        (controller) => replicasOf(controller).ready > 0 && (each.locks.length > 0 || !onlyWaitsForLease(model, each)),
      );
  return operator && works(operator) ? owners.filter((each) => each !== operator && works(each)) : [];
}

/** Among an operator's registrations, workloads and resources, and the workloads that those resources own. */
export const rewritesOf = once((model, operator: Operator): Rewrite[] => {
  // Without a status subresource, every write of status raises the generation too.
  const resources = resourcesOf(model, operator).flatMap(({ crd, items }) =>
    hasStatusSubresource(crd) ? oftenWritten(items) : [],
  );
  const own = oftenWritten([...unique(operator.backends.flatMap(registeringObjects)), ...operator.workloads]);
  const owned = oftenWritten(model.inventory.workloads.all).flatMap((object) => {
    const resource = ownersOf(model, object).at(-1);
    return resource && listingOf(model, resource)?.operator === operator ? { object, resource } : [];
  });
  const candidates: Pick<Rewrite, 'object' | 'resource'>[] = [
    ...own.map((object) => ({ object })),
    ...resources.map((object) => ({ object, resource: object as CustomResource })),
    ...owned,
  ];
  return candidates.flatMap(({ object, resource }) => {
    const isSuspect =
      resource !== undefined &&
      operator.crds.length > 0 &&
      resourcesOf(model, operator).some(({ owners }) => owners.length > 1) &&
      rivalsFor(model, resource).length > 0;
    const rewrite = rewriteOf(model, object, isSuspect);
    return rewrite ? { ...rewrite, resource } : [];
  });
});
