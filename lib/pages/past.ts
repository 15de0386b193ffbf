import {
  covers,
  type Duration,
  type Incident,
  incidentsOf,
  incidentsWith,
  isResolved,
  membersOfIncident,
} from '@/lib/report/incidents';
import type { Finding, Report } from '@/lib/report/schema';
import type { Episode, Timeline } from '@/lib/report/timeline';
import { isKnownAs } from '@/lib/report/tree';
import { durationInWords, sinceInWords } from '@/lib/report/wording';
import { OPERATOR_DOWN } from '@/lib/snapshot/operator-summary';
import { sortBy } from '@/lib/text/collections';
import { formatTime, toIso, toMs } from '@/lib/text/time';
import type { Moment, Source } from './moment';
import { spanOf } from './ranges';

/** What became of the fault that a link was made for. */
export interface Outcome {
  sentence: string;
  state: 'healed' | 'ongoing' | 'unknown' | 'never-seen';
  /** The finding with its old evidence, where the page does not show it anyway. */
  episode?: Episode;
}

/** A moment at which it still stood, and by which its symptoms had appeared. */
export function lastMomentOf({ from, to }: Episode): string {
  return to ? toIso(Math.max(toMs(from), toMs(to) - 1)) : from;
}

/** An incident as one line of a list. */
export interface IncidentLine {
  finding: Pick<Finding, 'id' | 'operator' | 'object' | 'headline' | 'severity' | 'silenced'>;
  firstSeen: string;
  /** The moment that its link shows. Unset while its root cause stands. */
  at?: string;
  when: string;
}

function linesOf(incidents: Incident[], now: string): IncidentLine[] {
  return incidents.toReversed().map((incident) => {
    const { root, firstSeen } = incident;
    const { id, operator, object, headline, severity, silenced } = root.finding;
    const finding = { id, operator, object, headline, severity, silenced };
    return { finding, firstSeen, at: root.to && lastMomentOf(root), when: durationInWords(incident, now) };
  });
}

function faultsIn(timeline: Timeline): Incident[] {
  return incidentsOf(timeline).filter(({ root: { finding } }) => finding.severity !== 'info' && !finding.causedBy[0]);
}

/** The incidents of a timeline, the latest to begin first. */
export function latestIncidents(timeline: Timeline, limit: number): IncidentLine[] {
  return linesOf(faultsIn(timeline).slice(-limit), timeline.to);
}

/** The incidents that were seen to be over by the time of a report and have not come back, the latest to end first. */
export function resolvedIncidents(timeline: Timeline, { findings, asOf }: Report, limit: number): IncidentLine[] {
  const faults = findings.filter(({ severity }) => severity !== 'info');
  const standing = new Set(faults.flatMap(({ id, aliases = [] }) => [id, ...aliases]));
  const resolved = faultsIn(timeline).filter(
    (each) => isResolved(each) && toMs(each.endedBy ?? each.to) <= toMs(asOf) && !standing.has(each.root.finding.id),
  );
  return linesOf(sortBy(resolved, ({ to }) => toMs(to)).slice(-limit), asOf);
}

function verbOf(episodes: Episode[]): string {
  const has = (severity: Finding['severity']) => episodes.some(({ finding }) => finding.severity === severity);
  return has('critical') ? 'failed' : has('warning') ? 'was degraded' : 'had a note';
}

/** From the first beginning to the last end. */
function durationOfAll(incidents: Incident[]): Duration | undefined {
  const [first] = sortBy(incidents, ({ since }) => toMs(since));
  const [last] = sortBy(
    incidents,
    ({ to }) => to !== undefined,
    isResolved,
    ({ to, endedBy }) => -toMs(endedBy ?? to) || 0,
  );
  return first && last && { ...last, since: first.since, sinceIs: first.sinceIs };
}

/** A report that is stale or not read in full says nothing of the present. */
function presentInWords(now: Report, operator?: string): string {
  if (now.stale) return `unknown now: the cluster cannot be reached, and was last seen at ${formatTime(now.asOf)}`;
  if (now.loading) return 'unknown now: the cluster is still being read';
  return `${operator ? (now.operators.find(({ id }) => id === operator)?.status ?? 'gone') : now.status} now`;
}

/** Of a finding that a link names, or else of whatever was wrong at the time that it names. */
export function outcomeOf(source: Source, moment: Moment, linked?: string, operator?: string): Outcome | undefined {
  // A tenant's link names a finding that stands in for those that the operator's owners see.
  const findingId = !source.isRestricted && linked?.startsWith(OPERATOR_DOWN.code) ? undefined : linked;
  const now = source.diagnosis.report;
  const at = moment.pin?.state === 'seen' ? moment.pin.at : undefined;
  const isShown = moment.report.findings.some((finding) => isKnownAs(finding, findingId));
  if (!at && (!findingId || isShown || now.loading)) return undefined;

  const all = incidentsOf(source.timeline(spanOf('30d', now.asOf), undefined, 'faults'));
  const isOwn = ({ finding }: Episode) => !operator || finding.operator === operator;
  const stoodThen = (each: Episode) => at && isOwn(each) && each.finding.severity !== 'info' && covers(each, at);
  const { episode: named, incidents } = findingId
    ? incidentsWith(all, findingId, at)
    : { episode: undefined, incidents: all.filter((each) => membersOfIncident(each).some(stoodThen)) };
  const duration = durationOfAll(incidents);
  if (!duration) {
    const sentence = `This instance never saw the finding that the link names (${findingId}).`;
    return findingId && !isShown ? { state: 'never-seen', sentence } : undefined;
  }

  const episode = isShown ? undefined : named;
  const present = presentInWords(now, operator);
  if (!duration.to) {
    const isUnsure = now.stale || now.loading;
    const sentence = `This has stood ${sinceInWords(duration)}${isUnsure ? ';' : ' and has not ended:'} ${present}.`;
    return { state: isUnsure ? 'unknown' : 'ongoing', episode, sentence };
  }
  const verb = verbOf(incidents.flatMap(membersOfIncident).filter((each) => isOwn(each) || each === named));
  return {
    state: isResolved(duration) && !now.stale ? 'healed' : 'unknown',
    episode,
    sentence: `${operator ?? 'The cluster'} ${verb} ${durationInWords(duration, now.asOf)}, ${present}.`,
  };
}
