import { memoizeText, type Some, sortBy } from '@/lib/text/collections';
import { clipMiddle } from '@/lib/text/words';
import type { Cause, CauseOf, Scope } from './cause';
import { admission } from './formats/admission';
import { apimachinery } from './formats/apimachinery';
import { clientGo } from './formats/client-go';
import { cloud } from './formats/cloud';
import { goNet } from './formats/go-net';
import { goRuntime } from './formats/go-runtime';
import { goTls } from './formats/go-tls';
import { helm } from './formats/helm';
import { kubelet } from './formats/kubelet';
import { olm } from './formats/olm';
import { otherLanguages } from './formats/other-languages';
import { phrases } from './formats/phrases';
import { DECIDES_IN_SCOPE, HINTS, NAMES_ONLY, type Reason, ROUTINE, type Rows, VAGUE } from './hints';

/** Where two formats match the very same text, that of the scope is read, or else the earlier. */
const FORMATS = [
  admission,
  apimachinery,
  clientGo,
  kubelet,
  olm,
  helm,
  cloud,
  goTls,
  goNet,
  goRuntime,
  otherLanguages,
  phrases,
].flat();

const MAX_TEXT = 4000;
const MAX_CAUSES = 40;

function scan(raw: string, scope: Scope | undefined): Some<Cause> {
  // An error that was logged inside another is quoted once more each time.
  const text = clipMiddle(raw, MAX_TEXT).replace(/\\+"/g, '"');
  // `matchAll` copies its pattern, and the copy may have to be compiled again, so `search` goes first.
  const fitting = FORMATS.filter((each) => text && (each.scope ?? scope) === scope && text.search(each.pattern) >= 0);
  const matches = fitting.flatMap(({ pattern, read, scope: own }) =>
    [...text.matchAll(pattern)].flatMap(({ groups = {}, index: start, 0: whole }) => {
      const parsed = read(groups);
      return parsed ? { cause: { ...parsed, text: whole }, start, end: start + whole.length, own } : [];
    }),
  );
  const causes: Cause[] = [];
  let covered = 0;
  for (const { cause, end } of sortBy(
    matches,
    ({ start }) => start,
    ({ end }) => -end,
    ({ own }) => !own,
  )) {
    if (end > covered) causes.push(cause);
    covered = Math.max(covered, end);
  }
  const [first = { type: 'known', reason: 'unknown', text }, ...rest] = causes.slice(-MAX_CAUSES);
  return [first, ...rest];
}

const parsers = new Map<Scope | undefined, (text: string) => Some<Cause>>();

/** The causes in an error, outermost first. Wrappers are free text, so it is scanned for fixed formats, and not split. */
export function parseError(text: string, scope?: Scope): Some<Cause> {
  const parse = parsers.get(scope) ?? memoizeText(2000, (each) => scan(each, scope));
  parsers.set(scope, parse);
  return parse(text);
}

/** The innermost cause decides: "cannot get credentials: … lookup sts…: i/o timeout" is about DNS. */
export function decidingCause(causes: Some<Cause>): Cause {
  return (
    causes.findLast(({ reason }) => !VAGUE.has(reason) && !NAMES_ONLY.has(reason)) ??
    causes.findLast(({ reason }) => !NAMES_ONLY.has(reason)) ??
    causes[0]
  );
}

export function causeOfType<T extends Cause['type']>(causes: Cause[], type: T): CauseOf<T> | undefined {
  return causes.findLast((cause): cause is CauseOf<T> => cause.type === type);
}

export function hasReason(causes: Cause[], ...reasons: Reason[]): boolean {
  return causes.some(({ reason }) => reasons.includes(reason));
}

/** Whether an error is part of normal work, such as an update conflict. */
export function isRoutine(causes: Some<Cause>): boolean {
  return ROUTINE.has(decidingCause(causes).reason) || hasReason(causes, 'own-probe', 'slow-path');
}

export interface Hint {
  /** Fits after "because". */
  why: string;
  advice: string;
}

/** What an error means, going by its words alone. Undefined where they do not say. */
export function hintFor(text: string | undefined, scope?: Scope): Hint | undefined {
  const causes = parseError(text ?? '', scope);
  const rowOf = ({ reason }: Cause) => {
    const rows: Rows | undefined = HINTS[reason as keyof typeof HINTS];
    return (scope && rows?.[scope]) ?? (scope === 'call' || scope === 'pull' ? undefined : rows?.any);
  };
  // Behind a proxy or an unreadable list, it is the outer cause that says what to do.
  const outer = scope && causes.find(({ reason }) => DECIDES_IN_SCOPE.has(reason));
  const [why, advice] = (outer && rowOf(outer)) ?? rowOf(decidingCause(causes)) ?? [];
  return why && advice ? { why, advice } : undefined;
}

/** The end of a sentence about an error: why it happens, if that is known. */
export function because(text: string | undefined, scope?: Scope): string {
  const hint = hintFor(text, scope);
  return hint ? `, because ${hint.why}` : '';
}
