import type { Expectation } from '@/e2e/lab';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { matchesAny } from './judge';

/** All that was read of one scenario: its objects, and the answers to probes in its namespaces. */
function textsOf({ territory }: Expectation, { collections, probes }: Snapshot): string[] {
  const isOwn = (kind: string, name: string | undefined) => territory.has(`${kind}/${name}`);
  const objects = collections
    .flatMap(({ items }) => items)
    .filter(({ kind, metadata }) => isOwn('Namespace', metadata.namespace) || isOwn(kind, metadata.name));
  const answers = Object.entries(probes).filter(([key]) => isOwn('Namespace', key.split(/[|/]/)[1]));
  return [...objects, ...answers].map((each) => JSON.stringify(each).replaceAll('\\"', '"'));
}

/** A scenario in which nothing was staged would be quiet too, so each quiet one names what makes it look alarming. */
export function unprovenStaging(expectations: Expectation[], snapshot: Snapshot): string[] {
  return expectations
    .filter(({ roots }) => roots.length === 0)
    .flatMap((each) => {
      const texts = textsOf(each, snapshot);
      const unseen = each.despite?.filter((pattern) => !matchesAny(pattern, texts));
      return unseen?.map((pattern) => `${each.id}: ${pattern} was not read`) ?? `${each.id}: it has no \`despite\``;
    });
}
