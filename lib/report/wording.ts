import { groupBy, unique } from '@/lib/text/collections';
import { formatDuration, formatTime, toMs } from '@/lib/text/time';
import { capitalise, count, excerpt, listOf } from '@/lib/text/words';
import type { Duration } from './incidents';
import type { Finding, Gap, Report } from './schema';
import { statusOf, WORST_FIRST } from './status';

export function objectInWords({ object: { kind, namespace, name } }: Pick<Finding, 'object'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** The headline without the name that it opens with, for where the object has just been named. */
export function faultInWords({ headline, object }: Pick<Finding, 'headline' | 'object'>): string {
  const [subject = '', ...rest] = headline.split(': ');
  const isNamed = rest.length > 0 && subject.split(/[ /]/).at(-1) === object.name;
  return excerpt(isNamed ? rest.join(': ') : headline);
}

/** When a silence ends, and in which zone its time was read if it named none. */
export function untilInWords({ until, localZone }: NonNullable<Finding['silenced']>): string {
  return `${formatTime(until)}${localZone ? `, read as local time in ${localZone}` : ''}`;
}

/** A finding is named as the status that it gives, so that a reader has one set of words to learn. */
export function severityInWords(finding: Pick<Finding, 'severity'>): string {
  return finding.severity === 'info' ? 'note' : statusOf(finding);
}

/** One line for a chat: "Failing on prod (likely): keda-operator: OOMKilled (limit 256Mi, 7 restarts)". */
export function chatLine(finding: Finding, cluster: string): string {
  const doubt = finding.confidence === 'likely' ? ' (likely)' : '';
  return `${capitalise(severityInWords(finding))} on ${cluster}${doubt}: ${finding.headline}`;
}

/** "failing, likely, silenced until …" */
export function labelOf({ severity, confidence, silenced }: Finding): string {
  const silence = silenced && `silenced until ${untilInWords(silenced)} (${silenced.reason})`;
  return [severityInWords({ severity }), confidence === 'likely' && confidence, silence].filter(Boolean).join(', ');
}

const BOUNDS = {
  exact: { before: '', after: '' },
  'at-latest': { before: 'at least ', after: ' or earlier' },
  'at-earliest': { before: 'at most ', after: ' or later' },
  // History of version 1 does not say whether a time is exact.
  unstated: { before: 'about ', after: ' or thereabouts' },
};

/** When a finding began, with its bound: "since 2030-01-31 09:00:00 UTC or earlier", or given `now`, "for at least 5m". */
export function sinceInWords({ since, sinceIs }: Pick<Finding, 'since' | 'sinceIs'>, now?: string): string | undefined {
  if (!since) return undefined;
  const { before, after } = BOUNDS[sinceIs ?? 'unstated'];
  if (!now) return `since ${formatTime(since)}${after}`;
  return `for ${before}${formatDuration(Math.max(toMs(now) - toMs(since), 0))}`;
}

/** "from 03:02 or earlier to 03:19 UTC", with each bound, and with dates unless it all happened on the day of `now`. */
export function durationInWords({ to, endedBy, isEndUnknown, ...beginning }: Duration, now?: string): string {
  if (!to) return sinceInWords(beginning) ?? '';
  const times = [beginning.since, to, ...(endedBy ? [endedBy] : [])].map(formatTime);
  const days = unique(times.map((time) => time.slice(0, 10)));
  const needsSeconds = !now || unique(times.map((time) => time.slice(0, 16))).length < times.length;
  const [start, end, by] = times.map((time) => time.slice(days.length > 1 ? 0 : 11, needsSeconds ? 19 : 16));
  const day = days.length > 1 || formatTime(now).startsWith(days[0] ?? '') ? '' : ` on ${days[0]}`;
  const ending = by ? `between ${end} and ${by} UTC` : `${end} UTC${isEndUnknown ? BOUNDS['at-earliest'].after : ''}`;
  return `from ${start}${BOUNDS[beginning.sinceIs].after} to ${ending}${day}`;
}

/** Who is hurt, and whether the operator is to blame. */
export function affectsInWords({ affects, faultOf }: Finding): string | undefined {
  const blame = faultOf === 'resource' && 'The cause lies with the resource.';
  return [affects?.summary, blame].filter(Boolean).join(' ') || undefined;
}

export function gapInWords({ what, why, permission }: Gap): string {
  return `${what}: ${why}${permission ? ` Needs: ${permission}.` : ''}`;
}

/** "prod at 2030-01-31 09:00:00 UTC", with whatever makes it less than a live and whole reading. */
export function subjectOf({
  cluster,
  asOf,
  stale,
  staleReason,
  loading,
  incomplete,
}: Omit<Report, 'schemaVersion' | 'status' | 'operators' | 'findings'>): string {
  const caveats = [
    cluster.source === 'demo' && 'demo, not a real cluster',
    cluster.source === 'dump' && 'from a dump',
    incomplete && `incomplete, ${incomplete}`,
    stale && `stale: ${staleReason}`,
    loading && 'not read in full',
  ].filter(Boolean);
  return `${cluster.name} at ${formatTime(asOf)}${caveats.length > 0 ? ` (${caveats.join('; ')})` : ''}`;
}

/** "2 root causes; 9 operators: 2 failing and 7 healthy" */
export function tallyOf({ findings, operators }: Report): string {
  const roots = findings.filter(({ causedBy, severity }) => causedBy.length === 0 && severity !== 'info');
  const silenced = roots.filter((root) => root.silenced).length;
  const byStatus = groupBy(operators, ({ status }) => status);
  const statuses = WORST_FIRST.flatMap((status) =>
    byStatus.has(status) ? `${byStatus.get(status)?.length} ${status}` : [],
  );
  const causes = `${roots.length > 0 ? count(roots.length, 'root cause') : 'no root cause'}${silenced > 0 ? ` (${silenced} silenced)` : ''}`;
  return `${causes}; ${operators.length > 0 ? `${count(operators.length, 'operator')}: ${listOf(statuses)}` : 'no operator found'}`;
}

/** The whole report in one line. */
export function verdictLine(report: Report): string {
  return `${report.status.toUpperCase()}: ${subjectOf(report)}: ${tallyOf(report)}.`;
}
