import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import { MINUTE, SECOND, toMs } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';
import { type ChangeQuery, changesIn, type WatchedChange } from './changes';
import { type Database, isDamage, openDatabase } from './database';
import { lastSightings, observedIn, reportAt, type Sighting, timelineOf } from './queries';
import type { Reading } from './reading';
import { Recorder } from './recorder';
import { enforce, type Limits } from './retention';

export interface HistoryOptions extends Limits {
  /** Unset to keep it in memory only. */
  dataDir?: string;
}

export const HISTORY_FILE = 'history.sqlite';
const TIDY_EVERY_MS = 10 * MINUTE;
const REOPEN_EVERY_MS = 30 * SECOND;
const START_AFRESH = ` To start a new history, stop opvitals and move ${HISTORY_FILE} away.`;
/** A report can be a little newer than the last one recorded, as long as nothing in it is news. */
const SLACK_MS = 5 * SECOND;

/** What happened, kept in SQLite. It never throws: the dashboard goes on without it, and `problem` says why. */
export class History {
  /** Why the last read failed. Damage stays here, though later reads may miss the damaged pages. */
  readProblem?: string;
  private writeProblem?: string;
  /** Why the file could not be opened. It is then left as it is, and history is kept in memory. */
  private openProblem?: string;
  private isDamaged = false;
  private isClosed = false;
  private retry?: NodeJS.Timeout;
  private readonly recorders = new Map<string, Recorder>();
  private tidiedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private database: Database | undefined,
    private readonly options: HistoryOptions,
  ) {}

  static async open(options: HistoryOptions): Promise<History> {
    const history = new History(undefined, options);
    await history.openFile();
    history.database ??= await openDatabase(':memory:').catch(() => undefined);
    return history;
  }

  get problem(): string | undefined {
    return this.readProblem ?? this.writeProblem ?? this.openProblem;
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
      this.writeProblem = undefined;
    } catch (error) {
      this.pause(cluster);
      this.writeProblem = `History is not being saved in ${this.options.dataDir}: ${messageOf(error)}.`;
    }
  }

  /** Ends the stretch of observed time. The next reading begins another. */
  pause(cluster: string): void {
    this.recorders.delete(cluster);
  }

  /** When the cluster was last observed, if ever. */
  lastSeen(key: string): string | undefined {
    return this.read((database) => observedIn(database, key, 0, Number.MAX_SAFE_INTEGER).at(-1)?.to);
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

  timeline(cluster: string, span: Span, operator?: string, detail?: Detail): Timeline {
    const nothing = {
      observed: [],
      restarts: [],
      rollouts: [],
      certificates: [],
      leaders: [],
      statuses: [],
      episodes: [],
    };
    return this.read((database) => timelineOf(database, cluster, span, operator, detail)) ?? { ...span, ...nothing };
  }

  changes(cluster: string, query: ChangeQuery): WatchedChange[] {
    return this.read((database) => changesIn(database, cluster, query)) ?? [];
  }

  lastSightings(cluster: string): Sighting[] {
    return this.read((database) => lastSightings(database, cluster)) ?? [];
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.database?.close();
    this.database = undefined;
  }

  /** Tries until the file opens, as when a full disk has room again. The file then replaces what was in memory. */
  private async openFile(): Promise<void> {
    const { dataDir } = this.options;
    const file = dataDir ? path.join(dataDir, HISTORY_FILE) : ':memory:';
    try {
      if (dataDir) mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      const database = await openDatabase(file);
      if (this.isClosed) return void database.close();
      this.database?.close();
      this.database = database;
      this.recorders.clear();
      this.openProblem = undefined;
    } catch (error) {
      this.openProblem = `History is not being saved to ${file}: ${messageOf(error)}.${isDamage(error) ? START_AFRESH : ''}`;
      if (!isDamage(error) && !this.isClosed) this.retry = setTimeout(() => this.openFile(), REOPEN_EVERY_MS).unref();
    }
  }

  private read<T>(query: (database: Database) => T): T | undefined {
    try {
      const result = this.database && query(this.database);
      if (!this.isDamaged) this.readProblem = undefined;
      return result;
    } catch (error) {
      this.isDamaged ||= isDamage(error);
      this.readProblem = `History cannot be read from ${this.options.dataDir}: ${messageOf(error)}.${this.isDamaged ? START_AFRESH : ''}`;
      return undefined;
    }
  }
}
