import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/engine/diagnose';
import { failingByLog } from '@/lib/engine/operators';
import { resourcesOf } from '@/lib/model/resources/listings';
import type { ResourceState } from '@/lib/model/resources/states';
import { stateOf } from '@/lib/model/resources/states';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import { sortBy } from '@/lib/text/collections';

const MAX_ROWS = 200;

/** An operator's custom resources, those in trouble first. */
function statesOf({ model, explanation }: Diagnosis, operator: Operator): ResourceState[] {
  const failing = failingByLog(model, explanation, operator);
  // A status is as old as the last reconcile that got as far as writing it.
  const withLoggedFailure = (each: ResourceState): ResourceState =>
    each.state === 'ok' && failing.has(each.resource)
      ? { ...each, state: 'failing', detail: `Reconciling it fails, though its status is unchanged (${each.detail})` }
      : each;
  return sortBy(
    resourcesOf(model, operator).flatMap((listing) =>
      listing.items.map((resource) => withLoggedFailure(stateOf(model, listing, resource))),
    ),
    ({ state }) => state === 'ok',
    ({ state }) => state === 'paused',
    ({ state }) => state === 'progressing' || state === 'unknown',
  );
}

export function resourcesTab(diagnosis: Diagnosis, operator: Operator) {
  const states = statesOf(diagnosis, operator);
  const { namespaces, source } = operator.scope;
  return {
    scope: { namespaces, source },
    kinds: resourcesOf(diagnosis.model, operator).map(({ crd, items, unread }) => ({
      name: crd.metadata.name,
      kind: crd.spec.names.kind,
      count: items.length,
      unread,
    })),
    total: states.length,
    rows: states.slice(0, MAX_ROWS).map(({ resource, state, detail, since }) => ({
      ...refOf(resource),
      key: keyOf(resource),
      state,
      detail,
      since,
    })),
  };
}
