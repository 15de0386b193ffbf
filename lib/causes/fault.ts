import { CATALOGUE } from '@/lib/checks/catalogue';
import type { Draft, Severity, Signal } from '@/lib/checks/finding';
import type { Operator } from '@/lib/discovery/inventory';
import { keyOf } from '@/lib/snapshot/objects';
import { groupBy, type Some, sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';

/** All that the checks said with one code about one object, and its place among the causes. */
export interface Fault extends Draft {
  /** The signals that it colours. One object can be at fault for several operators. */
  affects: { operator: Operator; signal: Signal }[];
  causes: Fault[];
}

const WORST_FIRST: Severity[] = ['critical', 'warning', 'info'];
const MAX_EVIDENCE = 10;

export function rankOf({ severity }: { severity: Severity }): number {
  return WORST_FIRST.indexOf(severity);
}

export function idOf({ code, object, variant }: Draft): string {
  return [code, keyOf(object), variant].filter(Boolean).join(':');
}

export function signalOf({ code }: Draft): Signal {
  return CATALOGUE.get(code)?.signal ?? 'reconcile';
}

function merge(same: Draft[]): Fault {
  const drafts = sortBy(
    same,
    rankOf,
    ({ likely }) => Boolean(likely),
    ({ since }) => since ?? '~',
    ({ summary }) => summary,
  ) as Some<Draft>;
  const evidence = uniqueBy(
    drafts.flatMap((draft) => draft.evidence),
    ({ source, text }) => `${source} ${text}`,
  );
  return {
    ...drafts[0],
    since: earliest(drafts.map(({ since }) => since)),
    transient: drafts.every(({ transient }) => transient),
    onlyAsSymptom: drafts.every(({ onlyAsSymptom }) => onlyAsSymptom),
    evidence: evidence.slice(0, MAX_EVIDENCE),
    breaks: unique(drafts.flatMap(({ breaks = [] }) => breaks)),
    needs: unique(drafts.flatMap(({ needs = [] }) => needs)),
    affects: drafts.flatMap((draft) => {
      const { operator, alsoAffects = [] } = draft;
      return operator ? [signalOf(draft), ...alsoAffects].map((signal) => ({ operator, signal })) : [];
    }),
    causes: [],
  };
}

/** One fault for each id, in the order of the ids, so that the order in which objects were listed changes nothing. */
export function faultsFrom(drafts: Draft[]): Fault[] {
  return sortBy([...groupBy(drafts, idOf).values()].map(merge), idOf);
}
