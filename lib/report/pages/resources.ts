import { Link } from '@/lib/checks/links';
import { resourcesOf } from '@/lib/checks/reconcile/resources';
import { type ResourceState, resourceStatesOf } from '@/lib/checks/reconcile/states';
import type { Model } from '@/lib/checks/scene';
import type { Operator } from '@/lib/discovery/inventory';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import { sortBy } from '@/lib/text/collections';

const MAX_ROWS = 200;

/** A status is as old as the last reconcile that got as far as writing it. */
function withLoggedFailure(model: Model, judged: ResourceState): ResourceState {
  return judged.state === 'ok' && model.isBroken(Link.object(judged.resource))
    ? { ...judged, state: 'failing', detail: `Reconciling it fails, though its status is unchanged (${judged.detail})` }
    : judged;
}

/** An operator's custom resources, those in trouble first. */
function judgedResources(model: Model, operator: Operator): ResourceState[] {
  return sortBy(
    model
      .shared(resourcesOf, operator)
      .flatMap((listing) => model.shared(resourceStatesOf, listing))
      .map((judged) => withLoggedFailure(model, judged)),
    ({ state }) => state === 'ok',
    ({ state }) => state === 'paused',
  );
}

export function resourcesTab(model: Model, operator: Operator) {
  const judged = judgedResources(model, operator);
  const { namespaces, source } = operator.scope;
  return {
    scope: { namespaces, source },
    kinds: model.shared(resourcesOf, operator).map(({ crd, items, unread }) => ({
      name: crd.metadata.name,
      kind: crd.spec.names.kind,
      count: items.length,
      unread,
    })),
    total: judged.length,
    rows: judged.slice(0, MAX_ROWS).map(({ resource, state, detail, since }) => ({
      ...refOf(resource),
      key: keyOf(resource),
      state,
      detail,
      since,
    })),
  };
}
