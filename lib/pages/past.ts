import type { Finding, Report, Status } from '@/lib/report/schema';
import type { Episode } from '@/lib/report/timeline';
import { isKnownAs } from '@/lib/report/tree';
import { keyOf } from '@/lib/snapshot/objects';
import { groupBy } from '@/lib/text/collections';
import { earliest, formatTime, latest, toIso, toMs } from '@/lib/text/time';
import type { Moment, Source } from './moment';
import { spanOf } from './ranges';

/** What became of the fault that a link was made for. */
export interface Outcome {
  sentence: string;
  state: 'healed' | 'ongoing' | 'never-seen';
  /** The finding with its old evidence, where the page does not show it anyway. */
  episode?: Episode;
}

/** "from 03:02 to 03:19 UTC", with dates unless it all happened today. */
export function describeStretch(from: string, to: string, today: string): string {
  const [start, end, now] = [from, to, today].map(formatTime) as [string, string, string];
  const dayOf = (time: string) => time.slice(0, 10);
  const clock = (time: string) => time.slice(11, start.slice(0, 16) === end.slice(0, 16) ? 19 : 16);
  if (dayOf(start) !== dayOf(end)) return `from ${dayOf(start)} ${clock(start)} to ${dayOf(end)} ${clock(end)} UTC`;
  return `from ${clock(start)} to ${clock(end)} UTC${dayOf(end) === dayOf(now) ? '' : ` on ${dayOf(end)}`}`;
}

/** A moment at which it still stood, and by which its symptoms had appeared. */
export function lastMomentOf({ from, to }: Episode): string {
  return to ? toIso(Math.max(toMs(from), toMs(to) - 1)) : from;
}

function verbOf(findings: Finding[]): string {
  const has = (severity: Finding['severity']) => findings.some((finding) => finding.severity === severity);
  return has('critical') ? 'failed' : has('warning') ? 'was degraded' : 'had a note';
}

function covers({ from, to }: Episode, at: string): boolean {
  return toMs(from) <= toMs(at) && !(toMs(to) <= toMs(at));
}

/** The root causes that have gone. One that was put another way, can no longer be seen, or went with its operator has not. */
export function resolvedAmong(episodes: Episode[], report: Report): Episode[] {
  const faults = episodes.filter(({ finding }) => finding.severity !== 'info');
  const beginnings = groupBy(faults, ({ from }) => from);
  const standing = new Set(report.findings.flatMap(({ id, aliases = [] }) => [id, ...aliases]));
  const signals = new Map(
    report.operators.flatMap(({ id, aliases, signals }) => [id, ...aliases].map((each) => [each, signals])),
  );
  return faults.filter(({ finding: { id, operator, signal, object, causedBy }, to }) => {
    if (!to || standing.has(id) || causedBy.length > 0 || (operator && !signals.has(operator))) return false;
    const wasReplaced = beginnings
      .get(to)
      ?.some(
        ({ finding: next }) =>
          next.id !== id &&
          (keyOf(next.object) === keyOf(object) || (operator && next.operator === operator && next.signal === signal)),
      );
    return !wasReplaced && signals.get(operator ?? '')?.[signal].status !== 'unknown';
  });
}

/** Of a finding that a link names, or else of whatever was wrong at the time that it names. */
export function outcomeOf(source: Source, moment: Moment, findingId?: string, operator?: string): Outcome | undefined {
  const now = source.diagnosis.report;
  const at = moment.pin?.state === 'seen' ? moment.pin.at : undefined;
  const isShown = moment.report.findings.some((finding) => isKnownAs(finding, findingId));
  if (!at && (!findingId || isShown || now.loading)) return undefined;

  const { episodes } = source.timeline(spanOf('30d', now.asOf), findingId ? undefined : operator);
  const candidates = episodes.filter(({ finding }) =>
    findingId ? finding.id === findingId : finding.severity !== 'info',
  );
  const then = at ? candidates.filter((episode) => covers(episode, at)) : [];
  const meant = findingId && then.length === 0 ? candidates.slice(-1) : then;
  const from = earliest(meant.map((episode) => episode.from));
  if (!from) {
    const sentence = `This instance never saw the finding that the link names (${findingId}).`;
    return findingId && !isShown ? { state: 'never-seen', sentence } : undefined;
  }

  const subject = operator ?? 'The cluster';
  const verb = verbOf(meant.map(({ finding }) => finding));
  const episode = findingId && !isShown ? meant[0] : undefined;
  const to = meant.every((each) => each.to) && latest(meant.map((each) => each.to));
  const status: Status | 'gone' = operator
    ? (now.operators.find(({ id }) => id === operator)?.status ?? 'gone')
    : now.status;
  return to
    ? {
        state: 'healed',
        episode,
        sentence: `${subject} ${verb} ${describeStretch(from, to, now.asOf)}, ${status} now.`,
      }
    : { state: 'ongoing', episode, sentence: `This began at ${formatTime(from)} and has not ended: ${status} now.` };
}
