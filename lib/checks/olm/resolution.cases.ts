import { fires, quiet } from '../testing';
import { withOlm } from '../testing/olm';

const NAMESPACE = { kind: 'Namespace', metadata: { name: 'widgets' } };
const INSTALLED = '@existing/widgets//widget.v1.0.0';
const GADGET = 'main/olm/stable/gadget.v2.0.0';
const unsatisfiable = (...clauses) => `constraints not satisfiable: ${clauses.join(', ')}`;
const ofGadget = (clause) =>
  unsatisfiable('subscription gadget exists', `${clause} in the catalog referenced by subscription gadget`);

/** A new Subscription beside the installed one, and what the resolver says of it. */
const gadget = (message, spec = {}, then = () => {}) =>
  withOlm((f, olm) => {
    olm.subscribe('gadget', {}, spec);
    olm.resolverSays(message);
    then(f, olm);
  });

const disconnect = (_, { catalog }) =>
  Object.assign(catalog.status.connectionState, { lastObservedState: 'TRANSIENT_FAILURE' });

const NO_PACKAGE = ofGadget('no operators found in package gadget');
const NO_CHANNEL = ofGadget('no operators found in channel beta of package gadget');
const NO_VERSION = ofGadget('no operators found with name gadget.v9 in channel stable of package gadget');
const OLD_NOTHING = unsatisfiable(
  'gadget is mandatory',
  'gadget has a dependency without any candidates to satisfy it',
);
const WANTS = `subscription gadget requires ${GADGET}`;
const NEEDS = 'bundle gadget.v2.0.0 requires an operator with package: gear and with version in range: >=1.2.0 <2.0.0';
const CONFLICT = unsatisfiable(
  WANTS,
  `subscription widget requires ${INSTALLED}`,
  `${INSTALLED} and ${GADGET} provide Widget (widget.example.com/v1)`,
);
const DEAD =
  'failed to populate resolver cache from source extra/widgets: failed to list bundles: rpc error: code = Unavailable';
const LEFTOVER = unsatisfiable(
  'clusterserviceversion widget.v1.0.0 exists and is not referenced by a subscription',
  'subscription widget requires main/olm/stable/widget.v1.0.0',
  `${INSTALLED} and main/olm/stable/widget.v1.0.0 originate from package widget`,
);

function resolverLogs(line) {
  return withOlm((f, olm) => {
    olm.resolverSays(DEAD);
    f.log(line, { pod: f.operator('catalog', 'olm').pod, times: 3 });
  });
}

export default [
  fires('olm/package-not-found', 'a misspelt name', gadget(NO_PACKAGE), {
    severity: 'critical',
    object: { name: 'gadget' },
    causedBy: [],
  }),
  fires(
    'olm/package-not-found',
    "an old OLM, which says so only in the Namespace's events",
    withOlm((f, olm) => {
      olm.subscribe('gadget');
      f.warn(NAMESPACE, 'ResolutionFailed', OLD_NOTHING);
    }),
    { confidence: 'likely' },
  ),
  fires(
    'olm/package-not-found',
    "or only in its catalog operator's log",
    withOlm((f, olm) => {
      olm.subscribe('gadget');
      const { pod } = f.operator('catalog', 'olm');
      f.log(
        `E0101 10:00:00.000000       1 queueinformer_operator.go:290] sync {"update" "widgets"} failed: ${OLD_NOTHING}`,
        { pod, times: 5 },
      );
    }),
    { evidence: [{ source: /Log of catalog-operator/ }] },
  ),
  quiet('olm/package-not-found', 'while its catalog is down', gadget(NO_PACKAGE, {}, disconnect)),
  quiet(
    'olm/package-not-found',
    'an event from before it installed',
    withOlm((f, olm) => {
      olm.subscription.status.lastUpdated = f.ago('5s');
      f.warn(NAMESPACE, 'ResolutionFailed', OLD_NOTHING.replaceAll('gadget', 'widget'));
    }),
  ),

  fires('olm/channel-not-found', 'a channel that is not there', gadget(NO_CHANNEL, { channel: 'beta' }), {
    summary: /no channel beta/,
  }),
  quiet('olm/channel-not-found', 'the channel has been changed since', gadget(NO_CHANNEL)),

  fires('olm/version-not-found', 'a startingCSV that is not there', gadget(NO_VERSION, { startingCSV: 'gadget.v9' }), {
    fix: /"startingCSV":null/,
  }),
  fires(
    'olm/version-not-found',
    'a deprecated bundle',
    gadget(unsatisfiable(WANTS, `bundle ${GADGET} is deprecated`)),
    { summary: /deprecated/ },
  ),
  quiet('olm/version-not-found', 'the startingCSV has been removed since', gadget(NO_VERSION)),

  fires('olm/dependency-missing', 'a package in a range of versions', gadget(unsatisfiable(NEEDS, WANTS)), {
    object: { name: 'gadget' },
    summary: /package: gear.*<2.0.0/,
  }),
  fires(
    'olm/dependency-missing',
    'the end of a chain',
    gadget(unsatisfiable(NEEDS, WANTS, 'bundle gear.v1.2.0 requires an operator with label: oil')),
    { summary: /gear.v1.2.0 needs an operator with label: oil/ },
  ),
  quiet('olm/dependency-missing', 'a dependency that leads to a conflict', gadget(`${CONFLICT}, ${NEEDS}`)),

  fires('olm/api-conflict', 'two providers of one API', gadget(CONFLICT), {
    object: { name: 'gadget' },
    summary: /beside Subscription widget.*Widget/,
  }),
  fires('olm/api-conflict', 'with a clause that is not known', gadget(`${CONFLICT}, the moon is full`), {
    evidence: [{ text: /provide Widget/ }, { text: 'the moon is full' }],
  }),
  quiet(
    'olm/api-conflict',
    'the newcomer has been deleted since',
    withOlm((_, olm) => olm.resolverSays(CONFLICT)),
  ),

  fires(
    'olm/orphaned-csv',
    'a Subscription that was made again',
    withOlm((_, olm) => {
      olm.subscription.status = { conditions: [] };
      olm.resolverSays(LEFTOVER);
    }),
    { severity: 'warning', fix: /delete clusterserviceversion\S+widget.v1.0.0/ },
  ),
  quiet(
    'olm/orphaned-csv',
    'the Subscription has it installed by now',
    withOlm((_, olm) => olm.resolverSays(LEFTOVER)),
  ),

  fires(
    'olm/resolution-failed',
    'a broken upgrade graph',
    gadget('no channel heads (entries not replaced by another entry) found in channel "stable" of package "gadget"'),
    {
      object: { name: 'gadget' },
      summary: /upgrade graph is broken/,
    },
  ),
  fires('olm/resolution-failed', 'only clauses that are not known', gadget(unsatisfiable('the moon is full')), {
    summary: /the moon is full/,
    confidence: 'likely',
  }),
  quiet(
    'olm/resolution-failed',
    'an error that another code explains',
    gadget('expected 1 OperatorGroup in the namespace, found 2', {}, (_, olm) => olm.addGroup('second')),
  ),

  fires('olm/resolution-stale', 'it names a catalog that is gone, and still blocks', gadget(DEAD), {
    severity: 'warning',
    summary: /stale.*widgets\/extra no longer exists/,
  }),
  fires(
    'olm/resolution-stale',
    'it blocks nothing',
    withOlm((_, olm) => {
      olm.addCatalog('widgets', 'extra', 'READY');
      olm.resolverSays(DEAD);
    }),
    { severity: 'info', summary: /ready again/ },
  ),
  fires(
    'olm/resolution-stale',
    'it names a deleted catalog, and nothing waits',
    withOlm((_, olm) => olm.resolverSays(DEAD)),
    { severity: 'warning', confidence: 'likely' },
  ),
  fires('olm/resolution-stale', 'it names a deleted catalog, which the resolver still dials', resolverLogs(DEAD), {
    severity: 'warning',
  }),
  fires(
    'olm/resolution-stale',
    'it names a deleted catalog, and the resolver has moved on',
    resolverLogs('level=info msg="resolving subscriptions in namespace"'),
    { severity: 'info' },
  ),
  quiet(
    'olm/resolution-stale',
    'the catalog is still down',
    gadget(DEAD, {}, (_, olm) => olm.addCatalog('widgets', 'extra', 'CONNECTING')),
  ),

  fires('olm/subscription-blocked', "by a neighbour's mistake", gadget(NO_PACKAGE), {
    severity: 'warning',
    object: { name: 'widget' },
    causedBy: ['olm/package-not-found'],
  }),
  fires('olm/subscription-blocked', 'by its catalog, with no condition to say so', withOlm(disconnect), {
    causedBy: ['olm/catalog-unreachable'],
  }),
  quiet(
    'olm/subscription-blocked',
    'a dead catalog in another namespace',
    withOlm((_, olm) => olm.addCatalog('shop', 'extra', 'TRANSIENT_FAILURE')),
  ),

  fires('olm/catalog-unreachable', 'it has no pod', withOlm(disconnect), { summary: /it has no pod/ }),
  fires(
    'olm/catalog-unreachable',
    'it says READY, between two kills of its pod',
    withOlm((f) => {
      const terminated = { reason: 'OOMKilled', exitCode: 137, startedAt: f.ago('50s'), finishedAt: f.ago('20s') };
      const status = {
        name: 'registry-server',
        ready: true,
        restartCount: 8,
        state: { running: { startedAt: f.ago('10s') } },
        lastState: { terminated },
      };
      f.add('v1/Pod', 'olm', 'main-x7k2p', {
        metadata: { labels: { 'olm.catalogSource': 'main' } },
        status: { ...f.pod.status, containerStatuses: [status] },
      });
    }),
    { causedBy: ['workload/oom-killed'] },
  ),
  quiet(
    'olm/catalog-unreachable',
    'an idle connection',
    withOlm((_, olm) => olm.addCatalog('olm', 'extra', 'IDLE')),
  ),
  quiet(
    'olm/catalog-unreachable',
    'reconnecting after an update',
    withOlm((f, { catalog }) => {
      catalog.status.connectionState = { lastObservedState: 'CONNECTING', lastConnect: f.ago('10s') };
    }),
  ),

  fires(
    'olm/catalog-missing',
    'the wrong sourceNamespace',
    withOlm((_, olm) => olm.subscribe('gadget', {}, { sourceNamespace: 'marketplace' })),
    { fix: /"sourceNamespace":"olm"/ },
  ),
  fires(
    'olm/catalog-missing',
    'a catalog in a namespace that is not global',
    withOlm((_, olm) => {
      olm.addCatalog('shop', 'extra', 'READY');
      const conditions = [
        olm.condition(
          'CatalogSourcesUnhealthy',
          'UnhealthyCatalogSourceFound',
          'targeted catalogsource shop/extra missing',
        ),
      ];
      olm.subscribe('gadget', { conditions }, { source: 'extra', sourceNamespace: 'shop' });
    }),
    { summary: /neither in its namespace/ },
  ),
  quiet(
    'olm/catalog-missing',
    'catalogs cannot be read',
    withOlm((f) => Object.assign(f.unread, { CatalogSource: 'forbidden' })),
  ),
];
