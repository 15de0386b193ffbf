import type { Operator } from '@/lib/discovery/inventory';
import { Kinds, kindOfCrd } from '@/lib/snapshot/kinds';
import { keyOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { matches } from '@/lib/snapshot/selectors';
import { isRefused } from '@/lib/snapshot/snapshot';
import type { Listing } from '@/lib/snapshot/view';
import { groupBy, memoizeWeakly, sortBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import { type Model, once } from '../model';
import { listingsWithoutOperator } from './unseen-operator';

export interface KindListing extends Listing<CustomResource> {
  crd: Crd;
  operator: Operator;
  /** The operator's workload that reconciles this kind. */
  controller?: Workload;
  /** Every operator that reconciles this kind. */
  owners: Operator[];
}

/** Why an operator leaves a resource alone. */
export interface Exclusion {
  reason: 'namespace' | 'claim' | 'selector';
  text: string;
}

const OF_OLM = /(^|\.)(operators\.coreos\.com|olm\.operatorframework\.io)$/;

/** OLM's kinds and ClusterOperators have a signal of their own. */
export function isOfOlm({ spec }: Crd): boolean {
  return OF_OLM.test(spec.group) || spec.names.kind === Kinds.ClusterOperator.kind;
}

export const inOrder = memoizeWeakly((items: CustomResource[]) => sortBy(items, keyOf));

export function exclusionOf(model: Model, { scope }: Operator, { metadata }: CustomResource): Exclusion | undefined {
  const { namespace, labels, annotations } = metadata;
  const { claim, namespaces, denied, labelSelector, namespaceSelector } = scope;
  const claimed = claim && (annotations[claim.annotation] ?? '');
  if (claim && claimed !== claim.value) {
    const asks = claimed
      ? `it carries ${claim.annotation}: ${claimed}`
      : `it lacks ${claim.annotation}: ${claim.value}`;
    const runs = claim.value
      ? `with ${claim.setting}${claim.isSwitch ? '' : `=${claim.value}`}`
      : `without ${claim.setting}`;
    return { reason: 'claim', text: `${asks}, and this operator runs ${runs}` };
  }
  if (namespace && Array.isArray(namespaces) && !namespaces.includes(namespace)) {
    return {
      reason: 'namespace',
      text: `the operator watches only ${listOf(namespaces)}, going by ${scope.source}, and not namespace ${namespace}`,
    };
  }
  if (namespace && denied?.namespaces.includes(namespace))
    return { reason: 'selector', text: `${denied.setting} leaves out its namespace` };
  if (labelSelector && !matches(labelSelector.selector, labels))
    return { reason: 'selector', text: `its labels do not match ${labelSelector.setting}` };
  const home = namespaceSelector && model.view.find(Kinds.Namespace, undefined, namespace);
  if (home && !matches(namespaceSelector.selector, home.metadata.labels)) {
    return { reason: 'selector', text: `the labels of its namespace do not match ${namespaceSelector.setting}` };
  }
  return undefined;
}

const claimsByKind = once(({ inventory }) =>
  groupBy(
    inventory.operators.flatMap((operator) => operator.crds.map((crd) => ({ operator, crd }))),
    ({ crd }) => crd,
  ),
);

/** Each resource is counted once: for the operator that picks it up, or else for the nearest that could. */
export const listingsOfKind = once((model, crd: Crd): KindListing[] => {
  if (isOfOlm(crd)) return [];
  const owners = (claimsByKind(model).get(crd) ?? []).map(({ operator }) => operator);
  const listing = model.view.list(kindOfCrd(crd));
  const items = inOrder(listing.items);
  const ownerOf = (resource: CustomResource) =>
    sortBy(
      owners,
      ({ summary }) => summary?.namespaces.includes(resource.metadata.namespace ?? '') === false,
      (owner) => exclusionOf(model, owner, resource) !== undefined,
      (owner) => owner.namespace !== resource.metadata.namespace,
    )[0];
  const shares = owners.length > 1 ? groupBy(items, ownerOf) : undefined;
  return owners.map((operator) => ({
    ...listing,
    crd,
    operator,
    controller: operator.controllers.get(crd) ?? operator.workloads[0],
    owners,
    items: shares ? (shares.get(operator) ?? []) : items,
  }));
});

const resourcesOfOperators = once((model) =>
  [...claimsByKind(model).keys()].flatMap((crd) => listingsOfKind(model, crd)),
);

/** The operators' resources, and those of a kind that `why` asks about. */
export const resourcesOfAll = once((model): KindListing[] => {
  const owned = resourcesOfOperators(model);
  return [
    ...owned,
    ...listingsWithoutOperator(
      model,
      owned.map(({ crd }) => crd),
    ),
  ];
});

const listingsByOperator = once((model) => groupBy(resourcesOfAll(model), ({ operator }) => operator));

export function resourcesOf(model: Model, operator: Operator): KindListing[] {
  return listingsByOperator(model).get(operator) ?? [];
}

export function isCustomResource(object: KubeObject | undefined): object is CustomResource {
  return object !== undefined && 'tlsSecrets' in object;
}

export function listingOf(model: Model, resource: KubeObject): KindListing | undefined {
  return resourcesOfAll(model).find(
    ({ crd, items }) => crd.spec.names.kind === resource.kind && items.includes(resource as CustomResource),
  );
}

const byName = memoizeWeakly((items: CustomResource[]) => groupBy(items, ({ metadata }) => metadata.name));

/** The custom resource that a log line calls `namespace/name`, or just `name`. */
export function resourceNamed(
  model: Model,
  operator: Operator,
  reference: string,
  kind?: string,
): CustomResource | undefined {
  const [name = '', namespace] = reference.split('/').reverse();
  return sortBy(
    resourcesOf(model, operator)
      .flatMap(({ items }) => byName(items).get(name) ?? [])
      .filter(({ metadata }) => !namespace || metadata.namespace === namespace),
    (resource) => resource.kind !== kind,
    ({ metadata }) => metadata.ownerReferences.length > 0,
    ({ metadata }) => metadata.namespace !== operator.namespace,
  )[0];
}

/** Whether `-n` leaves out namespaces in which the operator may have resources. */
export function watchesBeyondReading({ view }: Model, { crds, scope: { namespaces } }: Operator): boolean {
  if (!view.snapshot.namespaces || crds.every(({ spec }) => spec.scope === 'Cluster')) return false;
  return !Array.isArray(namespaces) || namespaces.some((name) => !view.inScope(name));
}

export function hasUnreadResources(model: Model, operator: Operator): boolean {
  return resourcesOf(model, operator).some(({ unread }) => unread) || isRefused(model.view.list(Kinds.Crd).unread);
}
