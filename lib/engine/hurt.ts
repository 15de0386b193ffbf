import type { Operator } from '@/lib/discovery/inventory';
import { type Model, once } from '@/lib/model/model';
import {
  isCustomResource,
  type KindListing,
  resourcesOf,
  resourcesOfAll,
  watchesBeyondReading,
} from '@/lib/model/resources/listings';
import { runsOnce, troubledResources } from '@/lib/model/resources/states';
import { PEERS_FOR_SHARED_CAUSE } from '@/lib/model/thresholds';
import { refusesChangesTo } from '@/lib/model/webhooks/admission';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { groupBy, present, unique } from '@/lib/text/collections';
import { ancestorsOf, type LinkedProblem } from './problems';

/** Each root cause, with itself and all that follows from it. */
export function treesOf(problems: LinkedProblem[]): Map<LinkedProblem, LinkedProblem[]> {
  const pairs = problems.flatMap((member) =>
    [member, ...ancestorsOf(member)].filter(({ causes }) => causes.length === 0).map((root) => ({ root, member })),
  );
  return new Map([...groupBy(pairs, ({ root }) => root)].map(([root, own]) => [root, own.map(({ member }) => member)]));
}

/** Resources that are paused, or outside the operator's scope, lose nothing when it stops. */
export const activeResourcesOf = once((model, listing: KindListing): CustomResource[] => {
  const atRest = troubledResources(model, listing).filter(({ state }) => state === 'paused' || state === 'ignored');
  const skipped = new Set(atRest.map(({ resource }) => resource));
  return listing.items.filter((resource) => !skipped.has(resource));
});

/** The custom resources in which these problems show. What was only followed is a cause, and not a victim. */
export function troubledBy(problems: LinkedProblem[]): CustomResource[] {
  const facts = problems.filter(({ isFollowed }) => !isFollowed).flatMap((problem) => problem.facts);
  const objects = facts.flatMap(({ at, breaks = [], errors = [], severity }): (KubeObject | undefined)[] => {
    const own = [at, ...breaks].map(({ object }) => object);
    // An error of one resource may name another, which is its cause.
    const isOfOperator = !own.some(isCustomResource) && severity !== 'info';
    return isOfOperator ? errors.flatMap(({ about }) => about) : own;
  });
  return unique(objects.filter(isCustomResource));
}

/** The kinds whose controller does no work. A lesser fault than a critical one only may keep it from reconciling. */
export function stoppedBy(model: Model, problems: LinkedProblem[]): KindListing[] {
  const workloads = problems.flatMap(({ breaks, severity }) =>
    breaks
      .filter(
        ({ aspect, part }) =>
          !part && (aspect === 'available' || (aspect === 'reconciling' && severity === 'critical')),
      )
      .map(({ object }) => object)
      .filter(present),
  );
  return workloads.length > 0
    ? resourcesOfAll(model).filter(({ controller }) => controller && workloads.includes(controller))
    : [];
}

/** The resources that no one can change, because a webhook that fails closed is down. */
export function refusedBy(model: Model, problems: LinkedProblem[]): CustomResource[] {
  const down = problems.filter(({ severity }) => severity === 'critical').flatMap(({ breaks }) => breaks);
  return unique(down.map(({ backend }) => backend).filter(present)).flatMap((backend) =>
    resourcesOfAll(model).flatMap(({ crd, items }) => items.filter(refusesChangesTo(model, backend, crd))),
  );
}

/** The operators all of whose resources fail with the errors of these problems. */
export function whollyFailedBy(model: Model, problems: LinkedProblem[]): Operator[] {
  const erring = problems.filter(
    ({ severity, at, facts }) =>
      severity !== 'info' && at.aspect !== 'deleted' && facts.some(({ errors }) => errors?.length),
  );
  const failing = new Set<KubeObject>(troubledBy(erring));
  if (failing.size < PEERS_FOR_SHARED_CAUSE) return [];
  return unique(erring.map(({ operator }) => operator).filter(present)).filter((operator) => {
    const listings = resourcesOf(model, operator);
    // A resource without a status, the record of a run and a child resource do not show that work gets done.
    const counts = (each: CustomResource) =>
      failing.has(each) ||
      (each.status &&
        !runsOnce(each) &&
        !each.metadata.ownerReferences.some(({ kind }) => operator.crds.some(({ spec }) => spec.names.kind === kind)));
    const all = listings.flatMap((listing) => activeResourcesOf(model, listing)).filter(counts);
    const isWhole = listings.every(({ unread }) => !unread) && !watchesBeyondReading(model, operator);
    return isWhole && all.length >= PEERS_FOR_SHARED_CAUSE && all.every((each) => failing.has(each));
  });
}
