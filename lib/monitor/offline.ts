import { DEFAULT_CONFIG } from '@/lib/config/schema';
import { asStale, type Diagnosis, diagnose } from '@/lib/engine/diagnose';
import type { History } from '@/lib/history';
import type { ChangeQuery, WatchedChange } from '@/lib/history/changes';
import type { Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import type { NoAnswer } from '@/lib/report/why';
import { refusal } from './proxy';
import { snapshotFileOf } from './source';
import type { ClusterMonitor, Proxied } from './types';

/** A cluster that has not answered since this process began: its last recorded report, as stale, and its history. */
export class OfflineMonitor implements ClusterMonitor {
  /** A live monitor's revisions begin at 1, so pages notice when it takes over. */
  readonly revision = 0;
  readonly isOffline = true;
  readonly diagnosis: Diagnosis;

  constructor(
    last: Report,
    why: string,
    private readonly history: History,
    private readonly historyKey: string,
  ) {
    const nothing = { cluster: last.cluster, asOf: last.asOf, lost: why, collections: [], probes: {}, problems: [] };
    this.diagnosis = { ...diagnose(nothing, { graceMs: 0, config: DEFAULT_CONFIG }), report: asStale(last, why) };
  }

  subscribe(): () => void {
    return () => {};
  }

  reportAt(time: string): Report | undefined {
    return this.history.reportAt(this.historyKey, this.diagnosis.report.cluster, time);
  }

  watchedChanges(query: ChangeQuery): WatchedChange[] {
    return this.history.changes(this.historyKey, query);
  }

  timeline(span: Span, operator?: string, detail?: Detail): Timeline {
    return this.history.timeline(this.historyKey, span, operator, detail);
  }

  async why(): Promise<NoAnswer> {
    return { reason: 'unread', error: 'The cluster has not answered since opvitals started.' };
  }

  preflight(): Promise<NoAnswer> {
    return this.why();
  }

  async proxy(): Promise<Proxied> {
    return refusal(503, 'The cluster has not answered since opvitals started.');
  }

  snapshotFile(): Buffer {
    return snapshotFileOf(this.diagnosis);
  }
}
