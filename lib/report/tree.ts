import { groupBy, sortBy, unique } from '@/lib/text/collections';
import type { Finding, Report } from './schema';
import { statusOf, WORST_FIRST } from './status';

/** A root cause, and everything that follows from it in reading order. */
export interface CauseTree {
  root: Finding;
  /** `depth` is 1 for a direct effect. A symptom of two roots stands under both. */
  symptoms: { finding: Finding; depth: number }[];
}

export function causeTrees(findings: Finding[]): CauseTree[] {
  const effects = groupBy(
    findings.flatMap((finding) => finding.causedBy.map((cause) => ({ cause, finding }))),
    ({ cause }) => cause,
  );
  const beneath = (cause: Finding, depth: number, seen: Set<Finding>): CauseTree['symptoms'] =>
    (effects.get(cause.id) ?? []).flatMap(({ finding }) =>
      seen.has(finding) ? [] : [{ finding, depth }, ...beneath(finding, depth + 1, seen.add(finding))],
    );
  return findings
    .filter(({ causedBy }) => causedBy.length === 0)
    .map((root) => ({ root, symptoms: beneath(root, 1, new Set()) }));
}

export function membersOf({ root, symptoms }: CauseTree): Finding[] {
  return [root, ...symptoms.map(({ finding }) => finding)];
}

/** Whether a link with this id leads to the finding. */
export function isKnownAs({ id, aliases }: Finding, linked: string | undefined): boolean {
  return linked !== undefined && (id === linked || (aliases?.includes(linked) ?? false));
}

/** Worst first and then by who is hurt, each root followed by its symptoms. Ties go by id, so that nothing moves while it is being read. */
export function inReadingOrder(findings: Finding[]): Finding[] {
  const worstFirst = sortBy(
    findings,
    ({ silenced }) => silenced !== undefined,
    (finding) => WORST_FIRST.indexOf(statusOf(finding)),
    ({ affects }) => -(affects?.count ?? 0),
    ({ id }) => id,
  );
  return unique(causeTrees(worstFirst).flatMap(membersOf));
}

/** For each operator, the trees that it has a finding in, worst first. */
export function treesByOperator({ findings, operators }: Report): Map<string, CauseTree[]> {
  // A finding names one operator, but one object can be at fault for several, whose signals then list it.
  const listedBy = groupBy(
    operators.flatMap(({ id, signals }) =>
      Object.values(signals).flatMap(({ findings: ids = [] }) => ids.map((finding) => ({ id, finding }))),
    ),
    ({ finding }) => finding,
  );
  const touched = causeTrees(findings).flatMap((tree) => {
    const ids = membersOf(tree).flatMap((finding) => [
      ...(finding.operator ? [finding.operator] : []),
      ...(listedBy.get(finding.id) ?? []).map(({ id }) => id),
    ]);
    return unique(ids).map((id) => ({ id, tree }));
  });
  return new Map([...groupBy(touched, ({ id }) => id)].map(([id, own]) => [id, own.map(({ tree }) => tree)]));
}
