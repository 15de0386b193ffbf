import { Kinds } from '@/lib/snapshot/kinds';
import { isActive, keyOf, namespaceOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CatalogSource, Subscription } from '@/lib/snapshot/schemas/olm';
import { labelSelector } from '@/lib/snapshot/selectors';
import { groupBy, present, sortBy, uniqueBy } from '@/lib/text/collections';
import { earliest, toMs } from '@/lib/text/time';
import { excerpt, listOf } from '@/lib/text/words';
import type { Check, Fix } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { diagnose } from '../workload/pods';
import { allInstalls, catalogOf, type Install, installsByNamespace, raised, severityFor } from './installs';
import { clausesOf } from './resolver';
import { testimonyAbout } from './testimony';

const CONNECTED = ['READY', 'IDLE'];

/** The resolver's errors about single catalogs, from every namespace. */
function accusations(scene: Scene) {
  return [...installsByNamespace(scene).keys()].flatMap((namespace) => {
    const testimony = scene.shared(testimonyAbout, namespace);
    if (!testimony) return [];
    return clausesOf(testimony.clauses, 'catalog-failed').map(({ namespace, name, cause }) => ({
      ...testimony,
      cause,
      catalog: { kind: Kinds.CatalogSource.kind, namespace, name },
    }));
  });
}

/** With `-n`, a catalog outside those namespaces still counts if it serves them. */
function catalogsInUse(scene: Scene): CatalogSource[] {
  const named = [
    ...allInstalls(scene).map(({ subscription }) => catalogOf(subscription)),
    ...scene.shared(accusations, undefined).map(({ catalog }) => catalog),
  ].map(({ namespace, name }) => scene.view.find(Kinds.CatalogSource, namespace, name));
  const all = uniqueBy([...scene.view.list(Kinds.CatalogSource).items, ...named.filter(present)], keyOf);
  return sortBy(all, keyOf);
}

/** Found by label, since old versions of OLM give them no owner. A catalog that is only an address has none. */
function podsOf(scene: Scene, catalog: CatalogSource) {
  if (catalog.spec.address && !catalog.spec.image) return undefined;
  return scene.view.list(
    Kinds.Pod,
    namespaceOf(catalog),
    labelSelector({ 'olm.catalogSource': catalog.metadata.name }),
  );
}

export const catalogPods: Check = function* (scene) {
  for (const catalog of scene.shared(catalogsInUse, undefined)) {
    const pods = podsOf(scene, catalog)?.items ?? [];
    yield* diagnose(scene, { owner: catalog, pods, provides: [Link.running(catalog)] });
  }
};

function whyUnreachable(scene: Scene, catalog: CatalogSource): { why: string; advice: string } {
  const { spec, status } = catalog;
  const pods = podsOf(scene, catalog);
  if (scene.isBroken(Link.running(catalog))) return { why: 'its pod is down', advice: 'Get its pod running.' };
  if (status.reason) return { why: excerpt(status.message ?? status.reason), advice: 'Remove what OLM reports.' };
  if (!pods) return { why: `nothing answers at ${spec.address}`, advice: 'Start its server, or correct its address.' };
  if (pods.unread) return { why: 'its pod could not be read to say why', advice: 'Look at its pod.' };
  return pods.items.some(isActive)
    ? {
        why: 'its pod runs, so the fault is on the way to it',
        advice: "Check NetworkPolicies, DNS and proxy settings between OLM's catalog operator and that pod.",
      }
    : { why: 'it has no pod', advice: "Look in the log of OLM's catalog operator for why it creates none." };
}

export const unreachableCatalogs: Check = function* (scene) {
  const { kubectl, view } = scene;
  for (const catalog of scene.shared(catalogsInUse, undefined)) {
    const { metadata, status } = catalog;
    const { lastObservedState: state, lastConnect } = status.connectionState;
    const said = scene.shared(accusations, undefined).filter((each) => keyOf(each.catalog) === keyOf(catalog));
    const isDisconnected = state ? !CONNECTED.includes(state) : Boolean(status.reason);
    // A catalog that crashes in a loop passes through READY.
    const podFault = scene.drafts.find(({ breaks }) => breaks?.includes(Link.running(catalog)));
    const failsAllTheSame = said.some(({ lastHeard }) => !state || toMs(lastHeard) > toMs(lastConnect));
    if (!isDisconnected && !podFault && !failsAllTheSame) continue;

    const { why, advice } = whyUnreachable(scene, catalog);
    const since = earliest([podFault?.since, ...said.map((each) => each.since), lastConnect]);
    // Each attempt to connect resets lastConnect, so where we can watch, first sight is the better clock.
    const isWatched = view.snapshot.observations?.firstSeen !== undefined && !scene.hasSettled(since);
    yield {
      code: 'olm/catalog-unreachable',
      object: refOf(catalog),
      severity: 'warning',
      likely: !isDisconnected && !podFault,
      summary: `OLM cannot read ${titleOf(catalog)}${isDisconnected && state ? ` (${state})` : ''}: ${why}.`,
      since: isWatched ? undefined : (since ?? metadata.creationTimestamp),
      transient: true,
      evidence: [
        scene.fact(catalog, `lastObservedState: ${state ?? 'none'}${status.message ? `; ${status.message}` : ''}`),
        ...said.slice(0, 1).map(({ evidence }) => evidence),
      ],
      needs: [Link.running(catalog)],
      breaks: [Link.object(catalog)],
      fix: {
        summary: `${advice} If it is no longer needed, delete it: one dead catalog can block every Subscription that sees it, whichever catalog that names.`,
        commands: [
          podsOf(scene, catalog)
            ? kubectl.run(metadata.namespace, 'describe', 'pods', '-l', `olm.catalogSource=${metadata.name}`)
            : kubectl.on(catalog, 'edit'),
          kubectl.on(catalog, 'delete'),
        ],
      },
    };
  }
};

/** OLM lists in a Subscription's status the catalogs that it may use: its own namespace's, and the global ones. */
function sees({ status, metadata }: Subscription, { namespace, name }: Ref): boolean {
  return (
    namespace === metadata.namespace ||
    status.catalogHealth.some(({ catalogSourceRef: seen }) => seen.namespace === namespace && seen.name === name)
  );
}

export function deadCatalogsSeenBy(scene: Scene, { subscription }: Install): Link[] {
  const seen = scene.shared(catalogsInUse, undefined).filter((catalog) => sees(subscription, refOf(catalog)));
  return seen.map(Link.object).filter((link) => scene.isBroken(link));
}

function missingCatalogFix(scene: Scene, subscriptions: Subscription[], wanted: Ref): Fix {
  const namesake = scene
    .shared(catalogsInUse, undefined)
    .find(
      (catalog) =>
        catalog.metadata.name === wanted.name &&
        namespaceOf(catalog) !== wanted.namespace &&
        subscriptions.every((each) => each.status.catalogHealth.length === 0 || sees(each, refOf(catalog))),
    );
  if (namesake) {
    return {
      summary: `A catalog of that name is in ${namespaceOf(namesake)}: point sourceNamespace there.`,
      commands: subscriptions.map((each) =>
        scene.kubectl.merge(each, { spec: { sourceNamespace: namespaceOf(namesake) } }),
      ),
      edits: subscriptions[0],
    };
  }
  return {
    summary:
      "Create the catalog in the Subscription's namespace or in OLM's global one, or correct source and sourceNamespace.",
    commands: [
      scene.kubectl.run(undefined, 'get', 'catalogsources.operators.coreos.com', '-A'),
      ...subscriptions.map((each) => scene.kubectl.on(each, 'edit')),
    ],
    edits: subscriptions[0],
  };
}

export const missingCatalogs: Check = function* (scene) {
  const lost = allInstalls(scene).flatMap((install) => {
    const { subscription } = install;
    const catalog = catalogOf(subscription);
    const read = scene.view.get(Kinds.CatalogSource, catalog.namespace, catalog.name);
    const unhealthy = raised(subscription, 'CatalogSourcesUnhealthy');
    const saidMissing = /missing$|no catalogsources found/i.test(unhealthy?.message ?? '') ? unhealthy : undefined;
    const isLost = read.state === 'absent' || (saidMissing && !(read.state === 'found' && sees(subscription, catalog)));
    return isLost ? [{ ...install, catalog, state: read.state, saidMissing }] : [];
  });
  for (const [, group] of groupBy(lost, ({ catalog, state }) => `${keyOf(catalog)} ${state}`)) {
    const [{ subscription, operator, catalog, state, saidMissing }, another] = group;
    const subscriptions = group.map((each) => each.subscription);
    const who = another
      ? `Subscriptions ${listOf(subscriptions.map((each) => `${namespaceOf(each)}/${each.metadata.name}`))} name`
      : `${titleOf(subscription)} names`;
    const fate = state === 'found' ? "is neither in its namespace nor in OLM's global one" : 'does not exist';
    const testimony = scene.shared(testimonyAbout, namespaceOf(subscription));
    yield {
      code: 'olm/catalog-missing',
      object: another ? catalog : refOf(subscription),
      operator: another ? undefined : operator,
      severity: severityFor(...group.map((each) => each.operator)),
      summary: `${who} ${titleOf(catalog)}, which ${fate}.`,
      since: saidMissing?.lastTransitionTime ?? testimony?.since ?? subscription.metadata.creationTimestamp,
      transient: true,
      evidence: [
        scene.fact(subscription, `source: ${catalog.name}; sourceNamespace: ${catalog.namespace}`),
        saidMissing && scene.condition(subscription, saidMissing),
        testimony?.evidence,
      ].filter(present),
      breaks: subscriptions.map(Link.source),
      fix: missingCatalogFix(scene, subscriptions, catalog),
    };
  }
};

/** Whatever would keep a Subscription from its own catalog. */
export function sourceLinks(subscription: Subscription): Link[] {
  return [Link.source(subscription), Link.object(catalogOf(subscription))];
}
