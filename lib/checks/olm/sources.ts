import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Subscription } from '@/lib/snapshot/schemas/olm';
import { groupBy, present } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Check, Fix } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { catalogsInUse } from './catalogs';
import { allInstalls, catalogOf, type Install, raised, severityFor } from './installs';
import { resolutionErrorIn } from './testimony';

/** OLM lists in a Subscription's status the catalogs that it may use: its own namespace's, and the global ones. */
function sees({ status, metadata }: Subscription, { namespace, name }: Ref): boolean {
  return (
    namespace === metadata.namespace ||
    status.catalogHealth.some(({ catalogSourceRef: seen }) => seen.namespace === namespace && seen.name === name)
  );
}

export function deadCatalogsSeenBy(model: Model, { subscription }: Install): Link[] {
  const seen = model.shared(catalogsInUse, undefined).filter((catalog) => sees(subscription, refOf(catalog)));
  return seen.map(Link.object).filter((link) => model.isBroken(link));
}

function missingCatalogFix(model: Model, subscriptions: Subscription[], wanted: Ref): Fix {
  const namesake = model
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
        model.kubectl.merge(each, { spec: { sourceNamespace: namespaceOf(namesake) } }),
      ),
      edits: subscriptions[0],
    };
  }
  return {
    summary:
      "Create the catalog in the Subscription's namespace or in OLM's global one, or correct source and sourceNamespace.",
    commands: [
      model.kubectl.run(undefined, 'get', 'catalogsources.operators.coreos.com', '-A'),
      ...subscriptions.map((each) => model.kubectl.on(each, 'edit')),
    ],
    edits: subscriptions[0],
  };
}

export const missingCatalogs: Check = function* (model) {
  const lost = allInstalls(model).flatMap((install) => {
    const { subscription } = install;
    const catalog = catalogOf(subscription);
    const read = model.view.get(Kinds.CatalogSource, catalog.namespace, catalog.name);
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
    const resolutionError = model.shared(resolutionErrorIn, namespaceOf(subscription));
    yield {
      code: 'olm/catalog-missing',
      object: another ? catalog : refOf(subscription),
      operator: another ? undefined : operator,
      severity: severityFor(...group.map((each) => each.operator)),
      summary: `${who} ${titleOf(catalog)}, which ${fate}.`,
      since: saidMissing?.lastTransitionTime ?? resolutionError?.since ?? subscription.metadata.creationTimestamp,
      transient: true,
      evidence: [
        model.fact(subscription, `source: ${catalog.name}; sourceNamespace: ${catalog.namespace}`),
        saidMissing && model.condition(subscription, saidMissing),
        resolutionError?.evidence,
      ].filter(present),
      breaks: subscriptions.map(Link.source),
      fix: missingCatalogFix(model, subscriptions, catalog),
    };
  }
};

/** Whatever would keep a Subscription from its own catalog. */
export function sourceLinks(subscription: Subscription): Link[] {
  return [Link.source(subscription), Link.object(catalogOf(subscription))];
}
