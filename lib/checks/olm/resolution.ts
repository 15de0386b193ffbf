import { type Readings, readFrom } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { excerpt, listOf } from '@/lib/text/words';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { conflicts } from './conflicts';
import { failedCatalogs, nothingFound, type ResolutionContext, type Result, unmetDependencies } from './culprits';
import { type Install, installsByNamespace, isWaiting, neediestFirst, restartResolver, severityFor } from './installs';
import { clausesOf } from './resolver';
import { deadCatalogsSeenBy, sourceLinks } from './sources';
import { hasFallenSilent, type ResolutionError, resolutionErrorIn } from './testimony';

const READINGS: Readings = [
  [
    /^catalog \S+: /,
    'a catalog that it sees does not answer',
    "Get that catalog's pod running, or delete the catalog if it is no longer needed.",
  ],
  [
    /no channel heads|multiple channel heads|unique replacement chain|cycle exists in the chain/,
    "its channel's upgrade graph is broken in the catalog",
    'Whoever builds the catalog must mend the replaces chain. Until then, use another channel or an earlier catalog image.',
  ],
  [
    /operator ?groups?/i,
    'its namespace does not have exactly one OperatorGroup',
    'List the OperatorGroups of the namespace, and leave exactly one.',
  ],
];

/** An error that names no culprit. */
function unexplained({ model, namespace, installs, clauses }: ResolutionContext): Result {
  const said = [
    ...clausesOf(clauses, 'unknown').map(({ text }) => text),
    ...clausesOf(clauses, 'catalog-failed').map((each) => `catalog ${each.namespace}/${each.name}: ${each.cause}`),
  ].join('; ');
  if (/operator ?groups?/i.test(said)) {
    const link = Link.operatorGroup(namespace);
    if (model.isBroken(link)) return { effectOf: [link] };
    if (model.view.list(Kinds.OperatorGroup, namespace).items.length === 1)
      return { stale: 'the namespace now has exactly one OperatorGroup' };
  }
  const named = installs.filter(({ subscription }) => said.split(/[^\w-]+/).includes(subscription.spec.name));
  const [{ subscription, operator }] = neediestFirst(named.length > 0 ? named : installs) as [Install];
  const { why, advice } = readFrom(READINGS, said) ?? {};
  return {
    fault: {
      code: 'olm/resolution-failed',
      object: refOf(subscription),
      operator,
      likely: named.length !== 1 && installs.length > 1,
      summary: `OLM cannot resolve ${titleOf(subscription)}${why ? `, because ${why}` : ''}: ${excerpt(said, 300) || 'its constraints cannot all be met'}.`,
      fix: {
        summary:
          advice ??
          "Read the resolver's message in full. Any one Subscription or CSV of the namespace can be its cause.",
        commands: [model.kubectl.run(namespace, 'get', 'subscriptions.operators.coreos.com,clusterserviceversions')],
      },
    },
  };
}

/** The resolver's error about a namespace, held against what is there now. */
export function rulingsOn(model: Model, namespace: string): Result[] {
  const resolutionError = model.shared(resolutionErrorIn, namespace);
  if (!resolutionError) return [];
  const installs = installsByNamespace(model).get(namespace) ?? [];
  const context = { model, namespace, installs, clauses: resolutionError.clauses };
  const results = [failedCatalogs, nothingFound, conflicts, unmetDependencies].flatMap((read) => read(context));
  return results.length > 0 ? results : [unexplained(context)];
}

function staleError(model: Model, installs: Install[], resolutionError: ResolutionError, results: Result[]): Draft[] {
  const stale = results.filter((result) => 'stale' in result);
  if (stale.length < results.length) return [];
  const [first] = neediestFirst(installs) as [Install];
  const { subscription, operator } = first;
  const blocks = isWaiting(first) || subscription.status.state === 'UpgradeAvailable';
  const hasOtherCause = sourceLinks(subscription).some((link) => model.isBroken(link));
  // The resolver can go on dialling a deleted catalog until it is restarted. No upgrade is then even noticed.
  const mayBeCached = !blocks && stale.some((result) => result.mayBeCached) && !hasFallenSilent(model, resolutionError);
  if (!resolutionError.isCondition || hasOtherCause) return [];
  return [
    {
      code: 'olm/resolution-stale',
      object: refOf(subscription),
      operator,
      severity: blocks || mayBeCached ? 'warning' : 'info',
      likely: mayBeCached,
      impact: mayBeCached
        ? 'If OLM still dials that catalog, no Subscription of the namespace gets an upgrade.'
        : undefined,
      summary: `${titleOf(subscription)} ${blocks ? 'is still blocked by' : 'still shows'} a stale resolver error: ${listOf(stale.map((result) => result.stale))}.`,
      since: resolutionError.since,
      transient: true,
      evidence: [resolutionError.evidence],
      breaks: blocks ? [Link.resolution(subscription.metadata.namespace ?? '')] : [],
      fix: {
        summary:
          "Make OLM resolve the namespace again: touch the Subscription, and failing that restart OLM's catalog operator.",
        commands: [
          model.kubectl.on(subscription, 'annotate', '--overwrite', `resolve-again=${model.view.snapshot.asOf}`),
          ...restartResolver(model),
        ],
      },
    },
  ];
}

export const resolverErrors: Check = function* (model) {
  for (const [namespace, installs] of installsByNamespace(model)) {
    const resolutionError = model.shared(resolutionErrorIn, namespace);
    if (!resolutionError) continue;
    const results = model.shared(rulingsOn, namespace);
    yield* staleError(model, installs, resolutionError, results);
    const unknown = clausesOf(resolutionError.clauses, 'unknown').map(({ text }) => ({
      source: 'A clause that opvitals does not know',
      text,
    }));
    for (const result of results) {
      if (!('fault' in result)) continue;
      const { fault } = result;
      yield {
        ...fault,
        severity: severityFor(fault.operator),
        since: resolutionError.since,
        transient: true,
        evidence: [resolutionError.evidence, ...(fault.code === 'olm/resolution-failed' ? [] : unknown)],
        // An old resolver carries on without a dead catalog, and so misses what that one offers.
        needs: [
          ...(fault.code === 'olm/dependency-missing'
            ? installs.flatMap((each) => deadCatalogsSeenBy(model, each))
            : []),
          ...(fault.code === 'olm/resolution-failed'
            ? [Link.sight(Kinds.CatalogSource), Link.sight(Kinds.OperatorGroup, namespace)]
            : []),
        ],
        breaks: [Link.resolution(namespace)],
      };
    }
  }
};
