import { clausesOf } from '@/lib/errors/resolver';
import { Kinds, project } from '@/lib/snapshot/kinds';
import { isActive, keyOf, type Ref, refOf, statusesOf } from '@/lib/snapshot/objects';
import type { CatalogSource, Subscription } from '@/lib/snapshot/schemas/olm';
import { groupBy, present, sortBy, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type Model, once } from '../model';
import { crashOf } from '../pods/crashes';
import { isDown, type PodOwner, podOwnerOf } from '../pods/owners';
import { FRESH_CRASH_MS } from '../thresholds';
import { allInstalls, catalogOf, type Install, installsByNamespace, raised } from './installs';
import { type ResolutionError, resolutionErrorIn } from './resolution-errors';

const CONNECTED = ['READY', 'IDLE'];

/** The resolver's errors about single catalogs, from every namespace. */
const catalogErrors = once((model) =>
  [...installsByNamespace(model).keys()].flatMap((namespace) => {
    const error = resolutionErrorIn(model, namespace);
    return (error ? clausesOf(error.clauses, 'catalog-failed') : []).map((clause) => ({
      ...(error as ResolutionError),
      catalog: { kind: Kinds.CatalogSource.kind, namespace: clause.namespace, name: clause.name },
    }));
  }),
);

/** With `-n`, a catalog outside those namespaces still counts if it serves them. */
export const catalogsInUse = once((model): CatalogSource[] => {
  const named = [
    ...allInstalls(model).map(({ subscription }) => catalogOf(subscription)),
    ...catalogErrors(model).map(({ catalog }) => catalog),
  ].map(({ namespace, name }) => model.view.find(Kinds.CatalogSource, namespace, name));
  return sortBy(uniqueBy([...model.view.list(Kinds.CatalogSource).items, ...named.filter(present)], keyOf), keyOf);
});

/** A catalog that is only an address has no pods. */
export function podsOfCatalog(model: Model, catalog: CatalogSource): PodOwner | undefined {
  return catalog.spec.address && !catalog.spec.image ? undefined : podOwnerOf(model, catalog);
}

/** A dump can hold a catalog's pods without its CatalogSource. Their label still names it. */
function catalogsKnownByPods({ view }: Model): CatalogSource[] {
  if (view.list(Kinds.CatalogSource).unread?.state !== 'not-collected') return [];
  return view.known(Kinds.Pod).flatMap(({ metadata: { namespace, labels } }) => {
    const metadata = { namespace, name: labels['olm.catalogSource'] };
    return (view.inScope(namespace) && project(Kinds.CatalogSource, { metadata })) || [];
  });
}

export function catalogPodOwners(model: Model): PodOwner[] {
  return uniqueBy([...catalogsInUse(model), ...catalogsKnownByPods(model)], keyOf).flatMap(
    (catalog) => podsOfCatalog(model, catalog) ?? [],
  );
}

/** Why OLM is thought unable to read a catalog. One that crashes in a loop passes through READY, and its pod through Running. */
export const outageOf = once((model, catalog: CatalogSource) => {
  const { lastObservedState: state, lastConnect } = catalog.status.connectionState;
  const resolverErrors = catalogErrors(model).filter((each) => keyOf(each.catalog) === keyOf(catalog));
  const isDisconnected = state ? !CONNECTED.includes(state) : Boolean(catalog.status.reason);
  const podOwner = podsOfCatalog(model, catalog);
  const active = podOwner?.pods.filter(isActive) ?? [];
  const wasKilled = active
    .flatMap(statusesOf)
    .some((status) => model.age(crashOf(model, status)?.termination.finishedAt) < FRESH_CRASH_MS);
  const hasPodFault =
    podOwner !== undefined && active.length > 0 && (isDown(model, podOwner) || (isDisconnected && wasKilled));
  const failsAllTheSame = resolverErrors.some(({ lastHeard }) => !state || toMs(lastHeard) > toMs(lastConnect));
  return isDisconnected || hasPodFault || failsAllTheSame
    ? { isDisconnected, hasPodFault, resolverErrors, active }
    : undefined;
});

export function isUnreadable(model: Model, { namespace, name }: Ref): boolean {
  const catalog = catalogsInUse(model).find(
    ({ metadata }) => metadata.namespace === namespace && metadata.name === name,
  );
  return catalog !== undefined && outageOf(model, catalog) !== undefined;
}

/** OLM lists in a Subscription's status the catalogs that it may use: its own namespace's, and the global ones. */
export function sees({ status, metadata }: Subscription, { namespace, name }: Ref): boolean {
  return (
    namespace === metadata.namespace ||
    status.catalogHealth.some(({ catalogSourceRef: seen }) => seen.namespace === namespace && seen.name === name)
  );
}

export function unreadableCatalogsSeenBy(model: Model, { subscription }: Install): Ref[] {
  return catalogsInUse(model)
    .map(refOf)
    .filter((catalog) => sees(subscription, catalog) && isUnreadable(model, catalog));
}

/** Subscriptions that name a catalog which does not exist, or which they may not use, grouped by that catalog. */
export const missingCatalogs = once((model) => {
  const lost = allInstalls(model).flatMap((install) => {
    const { subscription } = install;
    const catalog = catalogOf(subscription);
    const { state } = model.lookUp(Kinds.CatalogSource, catalog.namespace, catalog.name);
    const unhealthy = raised(subscription, 'CatalogSourcesUnhealthy');
    const saidMissing = /missing$|no catalogsources found/i.test(unhealthy?.message ?? '') ? unhealthy : undefined;
    const isLost = state === 'absent' || (saidMissing && !(state === 'found' && sees(subscription, catalog)));
    return isLost ? [{ ...install, catalog, state, saidMissing }] : [];
  });
  return [...groupBy(lost, ({ catalog, state }) => `${keyOf(catalog)} ${state}`).values()];
});

/** Whether anything keeps a Subscription from its own catalog. */
export function lacksCatalog(model: Model, subscription: Subscription): boolean {
  return (
    isUnreadable(model, catalogOf(subscription)) ||
    missingCatalogs(model)
      .flat()
      .some((each) => each.subscription === subscription)
  );
}
