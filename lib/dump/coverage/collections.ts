import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf } from '@/lib/snapshot/objects';
import { formatSelector, matches } from '@/lib/snapshot/selectors';
import type { Collection } from '@/lib/snapshot/snapshot';
import { groupBy, present, sortBy, uniqueBy } from '@/lib/text/collections';
import type { Intake } from '../intake';
import type { Store } from '../store';
import { type Claim, claimsOf, doubtsOf } from './claims';
import { type Census, podCensus, refuter } from './refutation';

/** Where the dump is believed to hold every object of each kind. `undefined` among the namespaces means everywhere. */
function coverageOf(intake: Intake, census: Census[]): Map<string, Set<string | undefined>> {
  const isRefuted = refuter(intake.store, census);
  const doubts = groupBy(doubtsOf(intake), ({ kind }) => kind.id);
  const isInDoubt = ({ kind, namespace }: Claim) =>
    doubts.get(kind.id)?.some((doubt) => !doubt.namespace || !namespace || doubt.namespace === namespace);
  const claims = uniqueBy(
    claimsOf(intake),
    ({ kind, namespace, isGuess }) => `${kind.id} ${namespace} ${isGuess}`,
  ).filter(
    // People hand over the Secrets that they think safe, and collectors blank the rest.
    (claim) => claim.kind !== Kinds.Secret && !isInDoubt(claim) && !isRefuted(claim),
  );
  const coverage = new Map(
    [...groupBy(claims, ({ kind }) => kind.id)].map(([id, own]) => [
      id,
      new Set(own.map(({ namespace }) => namespace)),
    ]),
  );
  const everywhere = coverage.has(Kinds.Namespace.id) ? intake.store.all(Kinds.Namespace) : undefined;
  for (const namespaces of coverage.values()) {
    if (everywhere?.every(({ metadata }) => namespaces.has(metadata.name))) namespaces.add(undefined);
  }
  return coverage;
}

function collectionsOfKind(store: Store, id: string, covered: Set<string | undefined>): Collection[] {
  const items = sortBy(store.withId(id), keyOf);
  if (covered.has(undefined)) return [{ kind: id, state: 'found', items }];
  const byNamespace = groupBy(items, namespaceOf);
  const rest = items.filter((item) => !covered.has(namespaceOf(item)));
  return [
    ...sortBy([...covered].filter(present), String).map(
      (namespace): Collection => ({ kind: id, namespace, state: 'found', items: byNamespace.get(namespace) ?? [] }),
    ),
    { kind: id, state: 'not-collected', detail: 'only some were collected in this dump', items: rest },
  ];
}

/** Where only some pods were saved, a workload's own count can still show that all of its pods are among them. */
function countedPods(store: Store, census: Census[], covered: Set<string | undefined>): Collection[] {
  const pods = groupBy(sortBy(store.all(Kinds.Pod), keyOf), namespaceOf);
  return census
    .filter(({ workload, isAllThere }) => isAllThere && !covered.has(undefined) && !covered.has(namespaceOf(workload)))
    .map(({ workload }) => ({
      kind: Kinds.Pod.id,
      namespace: namespaceOf(workload),
      selector: formatSelector(workload.spec.selector),
      state: 'found',
      items:
        pods.get(namespaceOf(workload))?.filter(({ metadata }) => matches(workload.spec.selector, metadata.labels)) ??
        [],
    }));
}

/** The dump's objects, in collections that say where they are all there is. What has no collection was not collected. */
export function collectionsOf(intake: Intake): Collection[] {
  const { store } = intake;
  const census = podCensus(store);
  const coverage = coverageOf(intake, census);
  const ids = sortBy(new Set([...store.kinds.map(({ id }) => id), ...coverage.keys()]), String);
  return [
    ...ids.flatMap((id) => collectionsOfKind(store, id, coverage.get(id) ?? new Set())),
    ...countedPods(store, census, coverage.get(Kinds.Pod.id) ?? new Set()),
  ];
}
