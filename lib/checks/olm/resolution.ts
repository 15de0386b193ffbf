import { type Readings, readFrom } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { excerpt, listOf } from '@/lib/text/words';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { conflicts } from './conflicts';
import { failedCatalogs, type Inquiry, nothingFound, type Ruling, unmetDependencies } from './culprits';
import { type Install, installsByNamespace, isWaiting, neediestFirst, restartResolver, severityFor } from './installs';
import { clausesOf } from './resolver';
import { deadCatalogsSeenBy, sourceLinks } from './sources';
import { hasFallenSilent, type Testimony, testimonyAbout } from './testimony';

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
function unexplained({ scene, namespace, installs, clauses }: Inquiry): Ruling {
  const said = [
    ...clausesOf(clauses, 'unknown').map(({ text }) => text),
    ...clausesOf(clauses, 'catalog-failed').map((each) => `catalog ${each.namespace}/${each.name}: ${each.cause}`),
  ].join('; ');
  if (/operator ?groups?/i.test(said)) {
    const link = Link.operatorGroup(namespace);
    if (scene.isBroken(link)) return { effectOf: [link] };
    if (scene.view.list(Kinds.OperatorGroup, namespace).items.length === 1)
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
        commands: [scene.kubectl.run(namespace, 'get', 'subscriptions.operators.coreos.com,clusterserviceversions')],
      },
    },
  };
}

/** The resolver's error about a namespace, held against what is there now. */
export function rulingsOn(scene: Scene, namespace: string): Ruling[] {
  const testimony = scene.shared(testimonyAbout, namespace);
  if (!testimony) return [];
  const installs = installsByNamespace(scene).get(namespace) ?? [];
  const inquiry = { scene, namespace, installs, clauses: testimony.clauses };
  const rulings = [failedCatalogs, nothingFound, conflicts, unmetDependencies].flatMap((read) => read(inquiry));
  return rulings.length > 0 ? rulings : [unexplained(inquiry)];
}

function staleError(scene: Scene, installs: Install[], testimony: Testimony, rulings: Ruling[]): Draft[] {
  const stale = rulings.filter((ruling) => 'stale' in ruling);
  if (stale.length < rulings.length) return [];
  const [first] = neediestFirst(installs) as [Install];
  const { subscription, operator } = first;
  const blocks = isWaiting(first) || subscription.status.state === 'UpgradeAvailable';
  const hasOtherCause = sourceLinks(subscription).some((link) => scene.isBroken(link));
  // The resolver can go on dialling a deleted catalog until it is restarted. No upgrade is then even noticed.
  const mayBeCached = !blocks && stale.some((ruling) => ruling.mayBeCached) && !hasFallenSilent(scene, testimony);
  if (!testimony.isCondition || hasOtherCause) return [];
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
      summary: `${titleOf(subscription)} ${blocks ? 'is still blocked by' : 'still shows'} a stale resolver error: ${listOf(stale.map((ruling) => ruling.stale))}.`,
      since: testimony.since,
      transient: true,
      evidence: [testimony.evidence],
      breaks: blocks ? [Link.resolution(subscription.metadata.namespace ?? '')] : [],
      fix: {
        summary:
          "Make OLM resolve the namespace again: touch the Subscription, and failing that restart OLM's catalog operator.",
        commands: [
          scene.kubectl.on(subscription, 'annotate', '--overwrite', `resolve-again=${scene.view.snapshot.asOf}`),
          ...restartResolver(scene),
        ],
      },
    },
  ];
}

export const resolverErrors: Check = function* (scene) {
  for (const [namespace, installs] of installsByNamespace(scene)) {
    const testimony = scene.shared(testimonyAbout, namespace);
    if (!testimony) continue;
    const rulings = scene.shared(rulingsOn, namespace);
    yield* staleError(scene, installs, testimony, rulings);
    const unknown = clausesOf(testimony.clauses, 'unknown').map(({ text }) => ({
      source: 'A clause that opvitals does not know',
      text,
    }));
    for (const ruling of rulings) {
      if (!('fault' in ruling)) continue;
      const { fault } = ruling;
      yield {
        ...fault,
        severity: severityFor(fault.operator),
        since: testimony.since,
        transient: true,
        evidence: [testimony.evidence, ...(fault.code === 'olm/resolution-failed' ? [] : unknown)],
        // An old resolver carries on without a dead catalog, and so misses what that one offers.
        needs: [
          ...(fault.code === 'olm/dependency-missing'
            ? installs.flatMap((each) => deadCatalogsSeenBy(scene, each))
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
