import type Libsql from 'libsql';
import { memoizeText } from '@/lib/text/collections';

export type Database = Libsql.Database;

/** One entry for each schema version. A released entry is never edited: a change is a new one. */
export const MIGRATIONS = [
  `CREATE TABLE changes (
     id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, at INTEGER NOT NULL,
     type TEXT NOT NULL, key TEXT NOT NULL, operator TEXT,
     value TEXT -- JSON; NULL when the fact has ended
   );
   CREATE INDEX changes_by_key ON changes (cluster, type, key, id, at);
   CREATE TABLE restarts (
     cluster TEXT NOT NULL, at INTEGER NOT NULL, operator TEXT NOT NULL, pod TEXT NOT NULL, container TEXT NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (cluster, at, operator, pod, container)
   ) WITHOUT ROWID;
   CREATE TABLE watches (id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL);`,
  `CREATE TABLE object_changes (
     cluster TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL, operator TEXT,
     value TEXT NOT NULL, -- JSON: one change to an object of the cluster
     PRIMARY KEY (cluster, key)
   ) WITHOUT ROWID;
   CREATE INDEX object_changes_by_time ON object_changes (cluster, at);
   CREATE INDEX restarts_by_container ON restarts (cluster, operator, pod, container);`,
];

/** Long enough for another instance's write, and short enough not to stall the dashboard. */
const BUSY_TIMEOUT_MS = 1000;

export function rows<T>(database: Database, sql: string, ...parameters: unknown[]): T[] {
  return database.prepare(sql).all(parameters) as T[];
}

export type Select = <T>(sql: string, ...parameters: unknown[]) => T[];

/** For statements that run many times: each is prepared once. */
export function statementsOf(database: Database) {
  return memoizeText(Number.POSITIVE_INFINITY, (sql) => database.prepare(sql));
}

/** As `rows`, with `statementsOf`. */
export function selectIn(database: Database): Select {
  const prepare = statementsOf(database);
  return <T>(sql: string, ...parameters: unknown[]) => prepare(sql).all(parameters) as T[];
}

export function pragma(database: Database, name: string): number {
  return Number(Object.values(rows<object>(database, `PRAGMA ${name}`)[0] ?? {})[0]);
}

/** Takes the write lock first, so that what was read inside still holds when it is written. */
export function inTransaction(database: Database, work: () => void): void {
  database.exec('BEGIN IMMEDIATE');
  try {
    work();
    database.exec('COMMIT');
  } catch (error) {
    // After some errors, such as a full disk, SQLite has rolled back by itself.
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

/** Whether an error means that the file is damaged, which waiting will not mend. A stored value is JSON. */
export function isDamage(error: unknown): boolean {
  return error instanceof SyntaxError || /malformed|not a database/.test(String(error));
}

/** SQLite meets damage only in the pages that it reads, and would go on writing beside it. */
function refuseDamaged(database: Database): void {
  const [result] = rows<{ quick_check: string }>(database, 'PRAGMA quick_check(1)');
  if (result?.quick_check !== 'ok') throw new Error('database disk image is malformed');
}

export async function openDatabase(file: string, migrations = MIGRATIONS): Promise<Database> {
  const { default: Sqlite } = await import('libsql');
  const database = new Sqlite(file);
  const refuseNewer = () => {
    const version = pragma(database, 'user_version');
    if (version > migrations.length) throw new Error(`a newer opvitals wrote it (schema version ${version})`);
    return version;
  };
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    refuseNewer();
    refuseDamaged(database);
    database.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    database.exec(`PRAGMA journal_size_limit = ${4 * 2 ** 20}`);
    inTransaction(database, () => {
      for (const migration of migrations.slice(refuseNewer())) database.exec(migration);
      database.exec(`PRAGMA user_version = ${migrations.length}`);
    });
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
