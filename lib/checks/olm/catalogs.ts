import { readingOf } from '@/lib/logs/readings';
import { Kinds, project } from '@/lib/snapshot/kinds';
import { isActive, keyOf, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CatalogSource } from '@/lib/snapshot/schemas/olm';
import { labelSelector } from '@/lib/snapshot/selectors';
import { present, sortBy, uniqueBy } from '@/lib/text/collections';
import { earliest, toMs } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { diagnose } from '../workload/pods';
import { allInstalls, catalogOf, installsByNamespace } from './installs';
import { clausesOf } from './resolver';
import { resolutionErrorIn } from './testimony';

const CONNECTED = ['READY', 'IDLE'];

/** The resolver's errors about single catalogs, from every namespace. */
function accusations(model: Model) {
  return [...installsByNamespace(model).keys()].flatMap((namespace) => {
    const resolutionError = model.shared(resolutionErrorIn, namespace);
    if (!resolutionError) return [];
    return clausesOf(resolutionError.clauses, 'catalog-failed').map(({ namespace, name, cause }) => ({
      ...resolutionError,
      cause,
      catalog: { kind: Kinds.CatalogSource.kind, namespace, name },
    }));
  });
}

/** With `-n`, a catalog outside those namespaces still counts if it serves them. */
export function catalogsInUse(model: Model): CatalogSource[] {
  const named = [
    ...allInstalls(model).map(({ subscription }) => catalogOf(subscription)),
    ...model.shared(accusations, undefined).map(({ catalog }) => catalog),
  ].map(({ namespace, name }) => model.view.find(Kinds.CatalogSource, namespace, name));
  const all = uniqueBy([...model.view.list(Kinds.CatalogSource).items, ...named.filter(present)], keyOf);
  return sortBy(all, keyOf);
}

/** Found by label, since old versions of OLM give them no owner. A catalog that is only an address has none. */
function podsOf(model: Model, catalog: CatalogSource) {
  if (catalog.spec.address && !catalog.spec.image) return undefined;
  return model.view.list(
    Kinds.Pod,
    namespaceOf(catalog),
    labelSelector({ 'olm.catalogSource': catalog.metadata.name }),
  );
}

/** A dump can hold a catalog's pods without its CatalogSource. Their label still names it. */
function catalogsKnownByPods({ view }: Model): CatalogSource[] {
  if (view.list(Kinds.CatalogSource).unread?.state !== 'not-collected') return [];
  return view.known(Kinds.Pod).flatMap(({ metadata: { namespace, labels } }) => {
    const metadata = { namespace, name: labels['olm.catalogSource'] };
    return (view.inScope(namespace) && project(Kinds.CatalogSource, { metadata })) || [];
  });
}

export const catalogPods: Check = function* (model) {
  for (const catalog of uniqueBy([...model.shared(catalogsInUse, undefined), ...catalogsKnownByPods(model)], keyOf)) {
    const pods = podsOf(model, catalog)?.items ?? [];
    yield* diagnose(model, { owner: catalog, pods, provides: [Link.running(catalog)] });
  }
};

/** A catalog that crashes in a loop passes through READY, and its pod through Running. */
function podFaultOf(model: Model, catalog: CatalogSource, isDisconnected: boolean): Draft | undefined {
  return model.drafts.find(
    ({ breaks = [], severity }) =>
      breaks.includes(Link.running(catalog)) ||
      (isDisconnected && severity !== 'info' && breaks.includes(Link.stable(catalog))),
  );
}

function whyUnreachable(model: Model, catalog: CatalogSource): { why: string; advice: string; cure?: string } {
  const { spec, status } = catalog;
  const pods = podsOf(model, catalog);
  if (podFaultOf(model, catalog, true)) return { why: 'its pod does not stay up', advice: 'Get its pod running.' };
  const level = /violates PodSecurity "(\w+)/.exec(status.message ?? '')?.[1];
  if (status.reason && level) {
    return {
      why: `its pod is refused, since it violates the PodSecurity level "${level}" of the namespace`,
      advice:
        'Set securityContextConfig to restricted. An old SQLite catalog cannot run that way: for one, lower pod-security.kubernetes.io/enforce on the namespace to baseline.',
      cure: model.kubectl.merge(catalog, { spec: { grpcPodConfig: { securityContextConfig: 'restricted' } } }),
    };
  }
  if (status.reason)
    return {
      why: excerpt(status.message ?? status.reason),
      advice: readingOf(status.message)?.advice ?? 'Remove what OLM reports.',
    };
  if (!pods) return { why: `nothing answers at ${spec.address}`, advice: 'Start its server, or correct its address.' };
  if (pods.unread) return { why: 'its pod could not be read to say why', advice: 'Look at its pod.' };
  const [dead] = pods.items.some(isActive) ? [] : pods.items;
  if (dead) {
    return {
      why: `its pod ${dead.metadata.name} is dead (${dead.status.reason ?? (dead.metadata.deletionTimestamp ? 'stuck terminating' : dead.status.phase)}), and OLM makes no new one while that is there`,
      advice: 'Delete the dead pod. OLM then makes a new one.',
      cure: model.kubectl.on(dead, 'delete', ...(dead.metadata.deletionTimestamp ? ['--force'] : [])),
    };
  }
  return pods.items.some(isActive)
    ? {
        why: 'its pod runs, so the fault is on the way to it',
        advice: "Check NetworkPolicies, DNS and proxy settings between OLM's catalog operator and that pod.",
      }
    : { why: 'it has no pod', advice: "Look in the log of OLM's catalog operator for why it creates none." };
}

export const unreachableCatalogs: Check = function* (model) {
  const { kubectl, view } = model;
  for (const catalog of model.shared(catalogsInUse, undefined)) {
    const { metadata, status } = catalog;
    const { lastObservedState: state, lastConnect } = status.connectionState;
    const said = model.shared(accusations, undefined).filter((each) => keyOf(each.catalog) === keyOf(catalog));
    const isDisconnected = state ? !CONNECTED.includes(state) : Boolean(status.reason);
    const podFault = podFaultOf(model, catalog, isDisconnected);
    const failsAllTheSame = said.some(({ lastHeard }) => !state || toMs(lastHeard) > toMs(lastConnect));
    if (!isDisconnected && !podFault && !failsAllTheSame) continue;

    const { why, advice, cure } = whyUnreachable(model, catalog);
    const since = earliest([podFault?.since, ...said.map((each) => each.since), lastConnect]);
    // Each attempt to connect resets lastConnect, so where we can watch, first sight is the better clock.
    const isWatched = view.snapshot.observations?.firstSeen !== undefined && !model.hasSettled(since);
    yield {
      code: 'olm/catalog-unreachable',
      object: refOf(catalog),
      severity: 'warning',
      likely: !isDisconnected && !podFault,
      summary: `OLM cannot read ${titleOf(catalog)}${isDisconnected && state ? ` (${state})` : ''}: ${why}.`,
      since: isWatched ? undefined : (since ?? metadata.creationTimestamp),
      transient: true,
      evidence: [
        model.fact(catalog, `lastObservedState: ${state ?? 'none'}${status.message ? `; ${status.message}` : ''}`),
        ...said.slice(0, 1).map(({ evidence }) => evidence),
      ],
      needs: podFault?.breaks ?? [Link.sight(Kinds.Pod, metadata.namespace)],
      breaks: [Link.object(catalog)],
      fix: cure
        ? { summary: advice, commands: [cure] }
        : {
            summary: `${advice} If it is no longer needed, delete it: one dead catalog can block every Subscription that sees it, whichever catalog that names.`,
            commands: [
              podsOf(model, catalog)
                ? kubectl.run(metadata.namespace, 'describe', 'pods', '-l', `olm.catalogSource=${metadata.name}`)
                : kubectl.on(catalog, 'edit'),
              kubectl.on(catalog, 'delete'),
            ],
          },
    };
  }
};
