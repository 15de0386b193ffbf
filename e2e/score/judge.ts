import type { Expectation, ExpectedRoot } from '@/e2e/lab/scenario';
import type { Finding, Report } from '@/lib/report/schema';
import { keyOf } from '@/lib/snapshot/objects';
import { present, unique } from '@/lib/text/collections';

export const VERDICTS = ['right', 'narrowed', 'wrong', 'missed', 'false alarm'] as const;

export interface Mark {
  id: string;
  area: string;
  verdict: (typeof VERDICTS)[number];
  problems: string[];
}

export function isPass({ verdict }: Mark): boolean {
  return verdict === 'right' || verdict === 'narrowed';
}

export function describeFinding({ code, object, confidence, summary }: Finding): string {
  return `${code} at ${keyOf(object)} (${confidence}): ${summary}`;
}

/** The warnings and worse that are about what a scenario made. */
export function findingsOf({ territory }: Expectation, report: Report): Finding[] {
  return report.findings.filter(({ severity, object, operator }) => {
    const place = object.namespace ? `Namespace/${object.namespace}` : keyOf(object);
    return severity !== 'info' && (territory.has(place) || territory.has(`Namespace/${operator?.split('/')[0]}`));
  });
}

function ancestryOf(finding: Finding, report: Report): Finding[] {
  const causes = report.findings.filter(({ id }) => finding.causedBy.includes(id));
  return [finding, ...causes.flatMap((cause) => ancestryOf(cause, report))];
}

/** Wherever they are: a symptom that is hung under another scenario's fault brings that fault here. */
export function rootsOf(staged: Expectation, report: Report): Finding[] {
  const ancestors = findingsOf(staged, report).flatMap((finding) =>
    staged.sharedSymptoms?.includes(finding.code) ? [finding] : ancestryOf(finding, report),
  );
  return unique(ancestors.filter(({ causedBy }) => causedBy.length === 0));
}

export function isExpected(root: Pick<ExpectedRoot, 'code' | 'object' | 'alsoAt'>, { code, object }: Finding): boolean {
  return (root.code ?? code) === code && [root.object, ...(root.alsoAt ?? [])].map(keyOf).includes(keyOf(object));
}

export function matchesAny(pattern: string | RegExp, texts: string[]): boolean {
  return texts.some((text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text)));
}

function shortcomings(expected: ExpectedRoot, found: Finding, report: Report): string[] {
  const lacking = (patterns: (string | RegExp)[] = [], texts: string[], where: string) =>
    patterns
      .filter((pattern) => !matchesAny(pattern, texts))
      .map((pattern) => `${found.code}: no ${pattern} in ${where}: ${texts.join(' | ')}`);
  const beneath = report.findings.filter((other) => other !== found && ancestryOf(other, report).includes(found));
  return [
    ...lacking(expected.says, [found.summary, ...found.evidence.map(({ text }) => text)], 'what it says'),
    ...lacking(expected.fix, [found.fix.summary, ...found.fix.commands], 'its fix'),
    ...lacking(
      expected.symptoms,
      beneath.map(({ code }) => code),
      'its symptoms',
    ),
    expected.severity && expected.severity !== found.severity && `${found.code} is ${found.severity}`,
    expected.narrowed && found.confidence !== 'likely' && `${found.code} claims more than the evidence shows`,
    expected.code && !expected.narrowed && found.confidence === 'likely' && `${found.code} is only likely`,
  ].filter(present);
}

export function judge(staged: Expectation, report: Report): Mark {
  const found = rootsOf(staged, report);
  const extra = found.filter((finding) => !staged.roots.some((root) => isExpected(root, finding)));
  const pairs = staged.roots.map((root) => ({ root, matches: found.filter((finding) => isExpected(root, finding)) }));
  const absent = pairs
    .filter(({ matches }) => matches.length === 0)
    .map(({ root }) => `no ${root.code ?? 'root cause'} at ${keyOf(root.object)}`);
  const flaws = [
    ...extra.map((finding) => `unexpected ${describeFinding(finding)}`),
    ...pairs.flatMap(({ root, matches: [first] }) => (first ? shortcomings(root, first, report) : [])),
    ...(found.length - extra.length > staged.roots.length ? ['one fault has several roots'] : []),
  ];
  const verdict = (): Mark['verdict'] => {
    if (flaws.length > 0) return staged.roots.length === 0 ? 'false alarm' : 'wrong';
    if (absent.length > 0) return 'missed';
    return found.some(({ confidence }) => confidence === 'likely') ? 'narrowed' : 'right';
  };
  return { id: staged.id, area: staged.area, verdict: verdict(), problems: [...absent, ...flaws] };
}

/** Marks every scenario of one cluster. A warning that belongs to none of them is a false alarm of its own. */
export function judgeAll(staged: Expectation[], report: Report): Mark[] {
  const claimed = new Set(staged.flatMap((one) => [...findingsOf(one, report), ...rootsOf(one, report)]));
  const strays = report.findings.filter((finding) => finding.severity !== 'info' && !claimed.has(finding));
  const problems = [
    ...strays.map(describeFinding),
    ...report.gaps.filter(({ why }) => /\bbug\b/.test(why)).map(({ why }) => why),
  ];
  const cluster: Mark[] =
    problems.length > 0 ? [{ id: 'the cluster', area: 'none', verdict: 'false alarm', problems }] : [];
  return [...staged.map((one) => judge(one, report)), ...cluster];
}
