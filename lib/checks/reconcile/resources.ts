import type { Operator } from '@/lib/discovery/inventory';
import { Kinds, kindOfCrd } from '@/lib/snapshot/kinds';
import { keyOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { matches } from '@/lib/snapshot/selectors';
import type { Listing } from '@/lib/snapshot/view';
import { groupBy, memoizeWeakly, sortBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Model } from '../scene';

export interface KindListing extends Listing<CustomResource> {
  crd: Crd;
  operator: Operator;
  /** Every operator that reconciles this kind. */
  owners: Operator[];
}

/** Why an operator leaves a resource alone. */
export interface Exclusion {
  reason: 'namespace' | 'claim' | 'selector';
  text: string;
}

/** OLM's kinds have a signal of their own. */
const JUDGED_ELSEWHERE = /(^|\.)(operators\.coreos\.com|olm\.operatorframework\.io)$/;

const inOrder = memoizeWeakly((items: CustomResource[]) => sortBy(items, keyOf));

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
    return { reason: 'namespace', text: `the operator watches only ${listOf(namespaces)}, going by ${scope.source}` };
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

/** Each resource is counted once: for the operator that picks it up, or else for the nearest that could. */
export function resourcesOfAll(model: Model): KindListing[] {
  const claims = model.inventory.operators.flatMap((operator) => operator.crds.map((crd) => ({ operator, crd })));
  return [...groupBy(claims, ({ crd }) => crd)].flatMap(([crd, claimants]) => {
    if (JUDGED_ELSEWHERE.test(crd.spec.group) || crd.spec.names.kind === Kinds.ClusterOperator.kind) return [];
    const owners = claimants.map(({ operator }) => operator);
    const listing = model.view.list(kindOfCrd(crd));
    const items = inOrder(listing.items);
    const ownerOf = (resource: CustomResource) =>
      sortBy(
        owners,
        (owner) => exclusionOf(model, owner, resource) !== undefined,
        (owner) => owner.namespace !== resource.metadata.namespace,
      )[0];
    const shares = owners.length > 1 ? groupBy(items, ownerOf) : undefined;
    return owners.map((operator) => ({
      unread: listing.unread,
      watchedSince: listing.watchedSince,
      crd,
      operator,
      owners,
      items: shares ? (shares.get(operator) ?? []) : items,
    }));
  });
}

function resourcesByOperator(model: Model): Map<Operator, KindListing[]> {
  return groupBy(model.shared(resourcesOfAll, undefined), ({ operator }) => operator);
}

export function resourcesOf(model: Model, operator: Operator): KindListing[] {
  return model.shared(resourcesByOperator, undefined).get(operator) ?? [];
}

function resourcesByName(model: Model, operator: Operator): Map<string, CustomResource[]> {
  return groupBy(
    model.shared(resourcesOf, operator).flatMap(({ items }) => items),
    ({ metadata }) => metadata.name,
  );
}

/** The custom resource that a log line calls `namespace/name`, or just `name`. */
export function resourceNamed(model: Model, operator: Operator, reference: string): CustomResource | undefined {
  const [name = '', namespace] = reference.split('/').reverse();
  const namesakes = model.shared(resourcesByName, operator).get(name) ?? [];
  return sortBy(
    namesakes.filter(({ metadata }) => !namespace || metadata.namespace === namespace),
    ({ metadata }) => metadata.ownerReferences.length > 0,
    ({ metadata }) => metadata.namespace !== operator.namespace,
  )[0];
}
