import type { Diagnosis } from '@/lib/engine/diagnose';
import type { Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import type { ObjectChange } from '@/lib/snapshot/changes';
import type { ReadRequest } from '@/lib/snapshot/requests';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { toIso, toMs } from '@/lib/text/time';

/** What holds for every cluster of a process. */
export interface Serving {
  /** Why the config file as it is now is not in force. */
  configProblem?: string;
  alertmanagerUrl?: string;
}

/** What pages are made from: the part of a cluster's monitor that does no I/O of its own. */
export interface Source {
  readonly diagnosis: Diagnosis;
  readonly revision: number;
  readonly historyProblem?: string;
  /** The local file to name in commands. */
  readonly kubeconfig?: string;
  readonly requestsPerSecond?: number;
  /** What a shared link carries as `?alias=`. */
  readonly linkAlias?: string;
  /** These credentials cannot read the UID by which others know the cluster. */
  readonly lacksUid?: boolean;
  /** Its report is from history, and there are no objects behind it. */
  readonly isOffline?: boolean;
  readonly serving?: Serving;
  /** It holds only what its viewer may read. */
  readonly isRestricted?: boolean;
  readonly accessProblem?: string;
  reportAt(time: string): Report | undefined;
  timeline(span: Span, operator?: string, detail?: Detail): Timeline;
  /** The latest changes that history has. Without it, a page takes those of the snapshot. */
  watchedChanges?(query: { span: Span; operator?: string; limit: number }): ObjectChange[];
  /** Reads these too for a while. No diagnosis has them: they come to `snapshot`. */
  readAlso?(question: string, requests: ReadRequest[]): void;
  snapshot?(): Snapshot;
}

/** The state of a page, as its URL holds it. */
export type PageQuery = Record<string, string | undefined>;

/** What became of `?at=`. Unless it was `seen`, the page shows the present and says why. */
export interface Pin {
  at: string;
  state: 'seen' | 'unseen' | 'invalid';
}

export interface Moment {
  report: Report;
  /** Unset in the past: history keeps findings and their evidence, and not objects, probes or logs. */
  diagnosis?: Diagnosis;
  pin?: Pin;
}

/** An RFC 3339 time. One without a zone is UTC, like every time on the pages. */
export function parseTime(text: string): string | undefined {
  // An unescaped plus sign in a query arrives as a space.
  const match = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z| UTC|[ +-]\d\d:\d\d)?$/i.exec(text.trim());
  if (!match) return undefined;
  const [, date, time, zone = 'Z'] = match;
  const ms = toMs(`${date}T${time}${/\d/.test(zone) ? zone.replace(' ', '+') : 'Z'}`);
  return Number.isNaN(ms) ? undefined : toIso(ms);
}

export function momentOf(source: Source, asked: string | undefined): Moment {
  const { diagnosis } = source;
  const present = { report: diagnosis.report, diagnosis: source.isOffline ? undefined : diagnosis };
  if (!asked) return present;
  const at = parseTime(asked);
  if (!at) return { ...present, pin: { at: asked, state: 'invalid' } };
  const isLatest = toMs(at) === toMs(present.report.asOf);
  if (isLatest && present.report.cluster.source !== 'live') return present;
  const report = isLatest ? present.report : source.reportAt(at);
  return report ? { report, pin: { at, state: 'seen' } } : { ...present, pin: { at, state: 'unseen' } };
}

/** What stands around every page of a cluster: where you are looking, and how old the picture is. */
export interface Frame
  extends Serving,
    Pick<
      Report,
      'cluster' | 'asOf' | 'status' | 'stale' | 'staleReason' | 'loading' | 'incomplete' | 'configWarnings'
    > {
  revision: number;
  pin?: Pin;
  gaps: number;
  kubeconfig?: string;
  historyProblem?: string;
  linkAlias?: string;
  lacksUid?: boolean;
  isRestricted?: boolean;
  accessProblem?: string;
}

export function frameOf(source: Source, { report, pin }: Moment): Frame {
  const { revision, historyProblem, kubeconfig, linkAlias, lacksUid } = source;
  const { cluster, asOf, status, stale, staleReason, loading, incomplete, gaps } = report;
  return {
    cluster,
    asOf,
    status,
    stale,
    staleReason,
    loading,
    incomplete,
    revision,
    pin,
    gaps: gaps.length,
    historyProblem,
    kubeconfig,
    linkAlias,
    lacksUid,
    configWarnings: report.configWarnings,
    ...source.serving,
    isRestricted: source.isRestricted,
    accessProblem: source.accessProblem,
  };
}
