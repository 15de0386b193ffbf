import { MINUTE, toMs } from '@/lib/text/time';
import { type Raw, record } from './kinds';

/** How long before its latest time a dump of several files is taken to have begun, where nothing says. */
const ASSUMED_CAPTURE_MS = 5 * MINUTE;
const STAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|[+-]\d\d:?\d\d)/gm;
const HEARTBEAT_LABELS = ['apiserver.kubernetes.io/identity', 'k8s.io/component'];

function later(known: number, ...times: unknown[]): number {
  return Math.max(known, ...times.map((time) => (typeof time === 'string' && toMs(time)) || 0));
}

function fieldOfEach(list: unknown, field: string): unknown[] {
  return Array.isArray(list) ? list.slice(0, 100).map((entry) => record(entry)[field]) : [];
}

/** Works out when a dump was taken. A file's own date says when it was copied, so it is never used. */
export class Clock {
  private first = Number.POSITIVE_INFINITY;
  private last = 0;
  /** The latest time written by the cluster itself. */
  private activity = 0;
  private heartbeat = 0;
  /** By the holders' clocks, which may be wrong. */
  private renewal = 0;

  /** A collector's `timestamp` file, in Go's format or RFC 3339. */
  readStamps(text: string): void {
    for (const [, day, time, zone] of text.matchAll(STAMP)) {
      const ms = toMs(`${day}T${time}${zone}`);
      if (!ms) continue;
      this.first = Math.min(this.first, ms);
      this.last = Math.max(this.last, ms);
    }
  }

  see(kind: string, raw: Raw): void {
    const [metadata, status] = [record(raw.metadata), record(raw.status)];
    this.activity = later(
      this.activity,
      metadata.creationTimestamp,
      ...fieldOfEach(metadata.managedFields, 'time'),
      ...fieldOfEach(status.conditions, kind === 'Node' ? 'lastHeartbeatTime' : 'lastTransitionTime'),
      ...(kind === 'Event'
        ? [raw.lastTimestamp, raw.deprecatedLastTimestamp, record(raw.series).lastObservedTime]
        : []),
    );
    if (kind !== 'Lease') return;
    const { renewTime } = record(raw.spec);
    const isHeartbeat =
      metadata.namespace === 'kube-node-lease' || HEARTBEAT_LABELS.some((label) => label in record(metadata.labels));
    if (isHeartbeat) this.heartbeat = later(this.heartbeat, renewTime);
    else this.renewal = later(this.renewal, renewTime);
  }

  /** Locks are evaluated against the start, and grace is counted to the end. Undefined if nothing bears a time. */
  capture(files: number): { start: number; end: number } | undefined {
    if (this.last) return { start: this.first, end: this.last };
    if (this.heartbeat) return { start: this.heartbeat, end: Math.max(this.heartbeat, this.activity) };
    const end = Math.max(this.activity, this.renewal);
    if (!end) return undefined;
    return { start: files > 1 ? Math.max(this.renewal, end - ASSUMED_CAPTURE_MS) : end, end };
  }
}
