import { present, sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { formatTime, MINUTE, SECOND, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { CHANGES_LABEL, changesInWords, timeOfChange } from './changes';
import { gitOpsSteps, hasCommands, SHELL_NOTE } from './commands';
import { episodesOf, type Incident, incidentsOf, incidentsWith, isResolved, membersOfIncident } from './incidents';
import type { Change, Finding, Report, SignalName } from './schema';
import { SIGNAL_TITLES } from './status';
import type { Episode, Span, Timeline } from './timeline';
import {
  affectsInWords,
  durationInWords,
  gapInWords,
  labelOf,
  objectInWords,
  sinceInWords,
  verdictLine,
} from './wording';

/** A document with no markup in it. Each format escapes every string, so none can forget one. */
export type Block =
  | { type: 'heading'; level: 1 | 2 | 3; text: string }
  | { type: 'paragraph'; text: string }
  | { type: 'list'; items: string[] }
  | { type: 'table'; header: string[]; rows: string[][] }
  | { type: 'commands'; lines: string[]; isYaml?: boolean };

export interface PostmortemOptions {
  timeline?: Timeline;
  /** What changed in the timeline's span, besides what came just before a cause: a repair, for one. */
  changes?: (Change & { operator?: string })[];
  /** Limits it to the incident that this finding belongs to, even one that has since been resolved. */
  rootId?: string;
}

const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: 'heading', level, text });
const paragraph = (text: string | undefined): Block[] => (text ? [{ type: 'paragraph', text }] : []);
const list = (items: string[]): Block[] => (items.length > 0 ? [{ type: 'list', items }] : []);
const commands = (lines: string[]): Block[] => (lines.length > 0 ? [{ type: 'commands', lines }] : []);
const titled = (level: 2 | 3, title: string, blocks: Block[]) =>
  blocks.length > 0 ? [heading(level, title), ...blocks] : [];
const spansInWords = (spans: Span[]) =>
  spans.map(({ from, to }) => `${formatTime(from)} to ${formatTime(to)}`).join(', ');

function affectedOf({ affects }: Finding): string[] {
  const listed = (affects?.resources ?? []).map((object) => objectInWords({ object }));
  const more = (affects?.count ?? 0) - listed.length;
  return more > 0 ? [...listed, `${more.toLocaleString('en-US')} more`] : listed;
}

const inBrief = ({ headline, summary, impact, code, operator }: Finding) =>
  `${headline}. ${summary}${impact ? ` ${impact}` : ''} (${[code, operator].filter(Boolean).join(', ')})`;

const changeInWords = (change: Change) =>
  `${change.type === 'rollout' ? 'Rollout of ' : ''}${objectInWords(change)}: ${change.what}${change.by ? ` (by ${change.by})` : ''}`;

const uniqueChanges = (changes: Change[]) =>
  uniqueBy(changes, (change) => `${change.at} ${objectInWords(change)} ${change.type}`);

/** Each root that an incident was reported as knows the changes on its own chain. */
const changesBefore = ({ root, roots }: Incident) =>
  uniqueChanges([root, ...roots].flatMap(({ finding }) => finding.changes ?? []));

function endingOf(incident: Incident): string {
  return isResolved(incident) ? ' (ended)' : incident.to ? ' (not known to have ended)' : '';
}

function evidenceAndFix({ evidence, fix }: Finding, of = ''): Block[] {
  return [
    ...titled(3, `Evidence${of}`, [
      ...list(evidence.map(({ source, text }) => `${source}: ${text}`)),
      ...commands(unique(evidence.flatMap(({ command }) => command ?? []))),
    ]),
    ...titled(3, `Fix${of}`, [
      ...paragraph(fix.summary),
      ...commands(fix.commands),
      ...gitOpsSteps(fix).flatMap(({ title, lines, isYaml }): Block[] => [
        ...paragraph(title),
        { type: 'commands', lines, isYaml },
      ]),
    ]),
  ];
}

function incidentBlocks(incident: Incident, hasHistory: boolean): Block[] {
  const { finding: root } = incident.root;
  const { firstSeen, lastSeen, unobserved } = incident;
  const others = incident.roots.filter((each) => each !== incident.root);
  const standing = others.find(({ to }) => !to);
  const when = hasHistory ? durationInWords(incident) : sinceInWords(root);
  return [
    heading(2, `${root.severity === 'info' ? 'Note' : 'Cause'}: ${root.headline}${endingOf(incident)}`),
    ...paragraph(root.summary),
    ...list(
      [
        `Where to act: ${objectInWords(root)}`,
        `Finding: ${root.code} (${labelOf(root)})`,
        root.operator && `Operator: ${root.operator}`,
        when && `When: ${when}`,
        hasHistory && `Evidence: first at ${formatTime(firstSeen)}, last at ${formatTime(lastSeen)}`,
        unobserved.length > 0 && `Not observed: ${spansInWords(unobserved)}`,
      ].filter(present),
    ),
    ...titled(3, CHANGES_LABEL, [
      ...paragraph(changesInWords(root)),
      ...list(changesBefore(incident).map((change) => `${timeOfChange(change)}, ${changeInWords(change)}`)),
    ]),
    ...titled(3, 'Victims', [
      ...paragraph(affectsInWords(root)),
      ...list(affectedOf(root)),
      ...paragraph(root.impact),
      ...list(uniqueBy(incident.victims, ({ finding }) => finding.id).map(({ finding }) => inBrief(finding))),
    ]),
    ...evidenceAndFix(root),
    ...titled(3, 'Also reported as', list(unique(others.map(({ finding }) => inBrief(finding))))),
    ...(standing ? evidenceAndFix(standing.finding, ` of what stands now: ${standing.finding.headline}`) : []),
  ];
}

const BOUND = { exact: '', 'at-latest': ' by this time', 'at-earliest': ' at this time or later' };

function eventsOfEpisode({ finding: { headline }, to, endedBy, isEndUnknown }: Episode) {
  if (!to) return [];
  if (!endedBy && !isEndUnknown) return [{ at: to, text: `Ended: ${headline}` }];
  const ended = endedBy ? [{ at: endedBy, text: `Ended by this time: ${headline}` }] : [];
  return [{ at: to, text: `Last seen: ${headline}` }, ...ended];
}

function eventsOf(
  incidents: Incident[],
  { timeline, changes = [] }: PostmortemOptions,
  operators?: (string | null)[],
): string[][] {
  const episodes = timeline ? unique(incidents.flatMap(membersOfIncident)) : [];
  const own = <T extends { at: string; operator: string }>(moments: T[] = [], say: (moment: T) => string) =>
    moments
      .filter(({ at, operator }) => (operators?.includes(operator) ?? true) && toMs(at) >= toMs(timeline?.from))
      .map((moment) => ({ at: moment.at, text: `${moment.operator}: ${say(moment)}` }));
  const changed = uniqueChanges([
    ...incidents.flatMap(changesBefore),
    ...changes.filter(({ operator = null }) => operators?.includes(operator) ?? true),
  ]);
  const isAmongChanges = ({ at, workload }: { at: string; workload: string }) =>
    changed.some(
      ({ type, object, at: time }) =>
        type === 'rollout' && `${object.kind}/${object.name}` === workload && Math.abs(toMs(at) - toMs(time)) < MINUTE,
    );
  const events = [
    ...changed.map((change) => ({
      at: change.at,
      text: `Changed${BOUND[change.atIs ?? 'exact']}: ${changeInWords(change)}`,
    })),
    ...incidents.flatMap(({ since, sinceIs, roots: [{ finding }] }) =>
      timeline || finding.since ? [{ at: since, text: `Began${BOUND[sinceIs]}: ${finding.headline}` }] : [],
    ),
    ...episodes.flatMap((episode) => [
      { at: episode.from, text: `First seen: ${episode.finding.headline}` },
      ...eventsOfEpisode(episode),
    ]),
    ...own(
      timeline?.restarts,
      (r) =>
        `${count(r.count, 'restart')} of ${r.pod}, container ${r.container} (${r.reason ?? 'no reason given'}, exit code ${r.exitCode ?? 'unknown'})`,
    ),
    ...own(
      timeline?.rollouts.filter((rollout) => !isAmongChanges(rollout)),
      ({ workload, images }) => `rollout of ${workload} (${images.join(', ')})`,
    ),
    ...own(timeline?.leaders, ({ lock, holder }) => `${lock} held by ${holder ?? 'nobody'}`),
    ...own(
      timeline?.certificates,
      ({ where, notAfter }) => `new certificate (${where}), valid until ${formatTime(notAfter)}`,
    ),
  ];
  return sortBy(events, ({ at }) => toMs(at)).map(({ at, text }) => [formatTime(at), text]);
}

function unchecked(report: Report, timeline: Timeline | undefined, operators?: (string | null)[]): string[] {
  const unknowns = report.operators
    .filter(({ id }) => operators?.includes(id) ?? true)
    .flatMap(({ id, signals }) =>
      Object.entries(signals).flatMap(([name, { status, summary }]) =>
        status === 'unknown' ? `${id}, ${name}: ${summary}` : [],
      ),
    );
  const watched = spansInWords(timeline?.observed ?? []);
  const unobserved = timeline
    ? [watched ? `Any time outside ${watched}: nobody was watching.` : 'Any earlier time: nobody was watching.']
    : [];
  return [...unknowns, ...report.gaps.map(gapInWords), ...unobserved];
}

function operatorTable({ operators }: Report): Block[] {
  const names = Object.keys(SIGNAL_TITLES) as SignalName[];
  const rows = operators.map(({ id, status, signals }) => [
    id,
    status,
    ...names.map((name) => (signals[name].settling ? 'settling' : signals[name].status.replace('none', 'n/a'))),
  ]);
  return rows.length > 0
    ? [{ type: 'table', header: ['Operator', 'Status', ...Object.values(SIGNAL_TITLES)], rows }]
    : [];
}

/** The incidents of history, in which the report has the last word on what stands. Its own come first, in its order. */
function incidentsFor(report: Report, timeline: Timeline | undefined): Incident[] {
  const own = new Map(episodesOf(report).map((episode) => [episode.finding.id, episode]));
  const isLatest = !(toMs(report.asOf) < toMs(timeline?.to));
  const recorded = (timeline?.episodes ?? []).map((episode) => {
    const { finding } = own.get(episode.finding.id) ?? {};
    // A time without a fraction means that whole second.
    if (!finding || toMs(episode.to) < toMs(report.asOf) || toMs(episode.from) >= toMs(report.asOf) + SECOND)
      return episode;
    own.delete(finding.id);
    const otherCauses = [...episode.finding.causedBy, ...(episode.otherCauses ?? [])];
    return isLatest && !episode.to ? { ...episode, finding, otherCauses } : episode;
  });
  const order = new Map(report.findings.map(({ id }, index) => [id, index]));
  const incidents = incidentsOf({ observed: [], statuses: [], ...timeline, episodes: [...recorded, ...own.values()] });
  return sortBy(incidents, ({ root }) => order.get(root.finding.id) ?? order.size);
}

export function postmortem(report: Report, { timeline, changes, rootId }: PostmortemOptions = {}): Block[] {
  const all = incidentsFor(report, timeline);
  const incidents = rootId ? incidentsWith(all, rootId, report.asOf).incidents : all;
  const operators = rootId ? incidents.flatMap(membersOfIncident).map(({ finding }) => finding.operator) : undefined;
  const events = eventsOf(incidents, { timeline, changes }, operators);
  return [
    heading(1, `${(rootId && incidents[0]?.root.finding.title) || 'Operator health'}: ${report.cluster.name}`),
    ...paragraph(verdictLine(report)),
    ...incidents.flatMap((incident) => incidentBlocks(incident, Boolean(timeline) && report.cluster.source === 'live')),
    ...paragraph(incidents.some(({ root }) => hasCommands(root.finding)) ? SHELL_NOTE : undefined),
    ...titled(
      2,
      'Timeline (UTC)',
      events.length > 0 ? [{ type: 'table', header: ['Time', 'Event'], rows: events }] : [],
    ),
    ...titled(2, 'Operators', rootId ? [] : operatorTable(report)),
    heading(2, 'What could not be checked'),
    ...list(unchecked(report, timeline, operators))
      .concat(paragraph('Nothing.'))
      .slice(0, 1),
  ];
}
