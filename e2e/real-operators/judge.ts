import { describeFinding, isExpected, matchesAny, rootsOf } from '@/e2e/score/judge';
import type { Finding, Report } from '@/lib/report/schema';
import { keyOf } from '@/lib/snapshot/objects';
import { ANSWERS, NAMESPACES } from './answers';
import { labelOf } from './recording';

/** The roots of the warnings on a state's own operator, less those of the other faults that stood in the cluster. */
export function ownRoots(state: string, report: Report): Finding[] {
  const answer = ANSWERS[state];
  const isOwn = (namespace = '') => NAMESPACES[state.split('/')[0] ?? '']?.test(namespace);
  const namespaces = report.findings
    .flatMap(({ object, operator }) => [object.namespace, operator?.split('/')[0]])
    .filter((namespace) => isOwn(namespace) || (namespace && namespace === answer?.object.namespace));
  const territory = new Set([
    ...namespaces.map((name) => `Namespace/${name}`),
    ...(answer ? [keyOf(answer.object)] : []),
  ]);
  const others = labelOf(state).otherStatesInSnapshot ?? [];
  // Each fault is judged in its own recording. In another, it may be just beginning or just repaired.
  const isOfOther = (finding: Finding) =>
    others.some((other) => {
      const theirs = ANSWERS[other];
      const { namespace = '' } = finding.object;
      const isThere = isOwn(namespace)
        ? namespace === theirs?.object.namespace && namespace.startsWith('app-')
        : NAMESPACES[other.split('/')[0] ?? '']?.test(namespace);
      return isThere || (theirs && isExpected(theirs, finding));
    });
  return rootsOf({ id: state, area: '', roots: [], territory }, report).filter(
    (finding) => (answer && isExpected(answer, finding)) || !isOfOther(finding),
  );
}

/** How a report differs from a state's answer. */
export function flawsOf(state: string, report: Report): string[] {
  const answer = ANSWERS[state];
  const roots = ownRoots(state, report);
  const found = answer && roots.find((finding) => isExpected(answer, finding));
  const unexpected = roots.filter((each) => each !== found).map((each) => `unexpected ${describeFinding(each)}`);
  if (!answer) return unexpected;
  if (!found) return [`no ${answer.code} at ${keyOf(answer.object)}`, ...unexpected];
  const lacking = (patterns: (string | RegExp)[], texts: string[]) =>
    patterns
      .filter((pattern) => !matchesAny(pattern, texts))
      .map((pattern) => `no ${pattern} in: ${texts.join(' | ')}`);
  return [
    ...unexpected,
    ...lacking(answer.says, [found.summary, ...found.evidence.map(({ text }) => text)]),
    ...lacking(answer.fix, [found.fix.summary, ...found.fix.commands]),
  ];
}
