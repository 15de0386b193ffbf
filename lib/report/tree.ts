import { groupBy } from '@/lib/text/collections';
import type { Finding } from './schema';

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
