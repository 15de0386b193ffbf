import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Report } from '@/lib/report/schema';
import type { Span, Timeline } from '@/lib/report/timeline';
import { MINUTE, SECOND, toMs } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';
import { type Database, openDatabase } from './database';
import { observedIn, reportAt, timelineOf } from './queries';
import type { Reading } from './reading';
import { Recorder } from './recorder';
import { enforce, type Limits } from './retention';

export interface HistoryOptions extends Limits {
  /** Unset to keep it in memory only. */
  dataDir?: string;
}

export const HISTORY_FILE = 'history.sqlite';
const TIDY_EVERY_MS = 10 * MINUTE;
/** A report can be a little newer than the last one recorded, as long as nothing in it is news. */
const SLACK_MS = 5 * SECOND;

/** What happened, kept in SQLite. It never throws: the dashboard goes on without it, and `problem` says why. */
export class History {
  problem?: string;
  private readonly recorders = new Map<string, Recorder>();
  private tidiedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private database: Database | undefined,
    private readonly options: HistoryOptions,
    /** Why the file could not be opened. It is then left as it is, and history lasts only as long as the process. */
    private readonly refusal?: string,
  ) {
    this.problem = refusal;
  }

  static async open(options: HistoryOptions): Promise<History> {
    const file = options.dataDir ? path.join(options.dataDir, HISTORY_FILE) : ':memory:';
    try {
      if (options.dataDir) mkdirSync(options.dataDir, { recursive: true, mode: 0o700 });
      return new History(await openDatabase(file), options);
    } catch (error) {
      const inMemory = await openDatabase(':memory:').catch(() => undefined);
      return new History(inMemory, options, `History is not being saved to ${file}: ${messageOf(error)}.`);
    }
  }

  record(cluster: string, reading: Reading): void {
    const { database } = this;
    if (!database) return;
    const now = toMs(reading.report.asOf);
    try {
      const recorder = this.recorders.get(cluster) ?? new Recorder(database, cluster);
      this.recorders.set(cluster, recorder);
      recorder.record(reading);
      if (now - this.tidiedAt > TIDY_EVERY_MS) {
        this.tidiedAt = now;
        // A clock that --now has set ahead must not age out what was really recorded.
        enforce(database, this.options, Math.min(now, Date.now()));
      }
      this.problem = this.refusal;
    } catch (error) {
      this.pause(cluster);
      this.problem = `History is not being saved in ${this.options.dataDir}: ${messageOf(error)}.`;
    }
  }

  /** Ends the stretch of observed time. The next reading begins another. */
  pause(cluster: string): void {
    this.recorders.delete(cluster);
  }

  reportAt(key: string, cluster: Report['cluster'], time: string): Report | undefined {
    // A time without a fraction means that whole second.
    const moment = toMs(time) + (/\.\d/.test(time) ? 0 : SECOND - 1);
    return this.read((database) => {
      const wasObserved = !Number.isNaN(moment) && observedIn(database, key, moment - SLACK_MS, moment).length > 0;
      return wasObserved
        ? { ...reportAt(database, key, cluster, moment), asOf: new Date(time).toISOString() }
        : undefined;
    });
  }

  timeline(cluster: string, span: Span, operator?: string): Timeline {
    const nothing = {
      observed: [],
      restarts: [],
      rollouts: [],
      certificates: [],
      leaders: [],
      statuses: [],
      episodes: [],
    };
    return this.read((database) => timelineOf(database, cluster, span, operator)) ?? { ...span, ...nothing };
  }

  close(): void {
    this.database?.close();
    this.database = undefined;
  }

  private read<T>(query: (database: Database) => T): T | undefined {
    try {
      return this.database && query(this.database);
    } catch (error) {
      this.problem = `History cannot be read from ${this.options.dataDir}: ${messageOf(error)}.`;
      return undefined;
    }
  }
}
