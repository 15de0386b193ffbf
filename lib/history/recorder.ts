import { SECOND, toMs } from '@/lib/text/time';
import { saveChanges, type WatchedChange } from './changes';
import { type Database, inTransaction, rows, statementsOf } from './database';
import { standingAt } from './queries';
import { ENDING_TYPES, type Fact, type FactType, factsOf, gistOf, type Reading } from './reading';
import { addRestart } from './restarts';
import { serializeValue } from './values';

/** A longer silence between two readings is time that nobody observed. */
const LONGEST_PAUSE_MS = 30 * SECOND;
const FIRST_REFRESH_MS = 10 * SECOND;

interface Written {
  type: FactType;
  key: string;
  operator: string | null;
  json: string;
  /** `json` before it was masked, which is slow. Unset for a row that was read back. */
  given?: string;
  gist: string;
  at: number;
  /** When the gist last changed. */
  since: number;
}

const slotOf = ({ type, key }: { type: string; key: string }) => `${type} ${key}`;

/** Writes the changes of one cluster during one unbroken watch. After any failure it is replaced by a new one. */
export class Recorder {
  private readonly written = new Map<string, Written>();
  private restarts = new Set<string>();
  private readonly savedChanges = new WeakSet<WatchedChange>();
  private watch?: { id: number; stop: number };
  /** A first reading writes hundreds of rows. */
  private readonly prepared: ReturnType<typeof statementsOf>;

  constructor(
    private readonly database: Database,
    private readonly cluster: string,
  ) {
    this.prepared = statementsOf(database);
  }

  record(reading: Reading): void {
    const now = toMs(reading.report.asOf);
    inTransaction(this.database, () => {
      const lastSeen = this.extendWatch(now);
      const facts = new Map(factsOf(reading).map((fact) => [slotOf(fact), fact]));
      if (lastSeen < now) this.endThoseBegunAgain(reading, lastSeen);
      for (const fact of facts.values()) this.update(fact, now);
      for (const [slot, before] of this.written) {
        if (facts.has(slot) || !ENDING_TYPES.includes(before.type)) continue;
        this.written.delete(slot);
        // What ended while nobody watched is not said to have lasted until now.
        this.insert(before, null, Math.max(lastSeen, before.at));
      }
      this.addRestarts(reading);
      this.addChanges(reading);
    });
  }

  /** Returns the last time at which the cluster was seen: now, unless this reading follows a gap. */
  private extendWatch(now: number): number {
    const { database, cluster, watch } = this;
    if (watch && now >= watch.stop && now - watch.stop <= LONGEST_PAUSE_MS) {
      watch.stop = now;
      const { changes } = database
        .prepare('UPDATE watches SET stop = ? WHERE id = ? AND cluster = ?')
        .run(now, watch.id, cluster);
      if (changes > 0) return now;
    }
    const [last] = rows<{ stop: number | null }>(
      database,
      'SELECT MAX(stop) AS stop FROM watches WHERE cluster = ?',
      cluster,
    );
    const added = database
      .prepare('INSERT INTO watches (cluster, start, stop) VALUES (?, ?, ?)')
      .run(cluster, now, now);
    this.watch = { id: Number(added.lastInsertRowid), stop: now };
    this.written.clear();
    for (const { value: json, ...row } of standingAt(database, cluster, Number.MAX_SAFE_INTEGER)) {
      this.written.set(slotOf(row), { ...row, json, gist: gistOf(row.type, JSON.parse(json)), since: row.at });
    }
    return Math.min((last?.stop ?? now) + 1, now);
  }

  /** A finding that stood before a gap, and is known to have begun after that, has come a second time. */
  private endThoseBegunAgain({ report }: Reading, lastSeen: number): void {
    for (const { id, since, sinceIs } of report.findings) {
      const slot = slotOf({ type: 'finding', key: id });
      const before = this.written.get(slot);
      if (!before || sinceIs === 'at-latest' || !(toMs(since) > lastSeen)) continue;
      this.written.delete(slot);
      this.insert(before, null, Math.max(lastSeen, before.at));
    }
  }

  private update({ value, ...fact }: Fact, now: number): void {
    const before = this.written.get(slotOf(fact));
    const gist = gistOf(fact.type, value);
    const isNews = before?.gist !== gist;
    // Wording is refreshed at doubling intervals, so a fault that lasts a month costs about twenty rows.
    const isDue = before && now - before.at >= Math.max(FIRST_REFRESH_MS, before.at - before.since);
    if (!isNews && (!isDue || fact.type === 'template')) return;
    const given = JSON.stringify(value);
    if (given === before?.given) return;
    const json = serializeValue(value);
    if (json === before?.json) {
      before.given = given;
      return;
    }
    this.written.set(slotOf(fact), { ...fact, json, given, gist, at: now, since: isNews ? now : before.since });
    this.insert(fact, json, now);
  }

  /** Another instance on the same folder may have written the same change already. */
  private insert({ type, key, operator }: Omit<Fact, 'value'>, json: string | null, at: number): void {
    const { prepared, cluster } = this;
    const latest = 'SELECT value FROM changes WHERE cluster = ? AND type = ? AND key = ? ORDER BY id DESC LIMIT 1';
    const [last] = prepared(latest).all([cluster, type, key]) as { value: string | null }[];
    if ((last?.value ?? null) === json) return;
    const insert = 'INSERT INTO changes (cluster, at, type, key, operator, value) VALUES (?, ?, ?, ?, ?, ?)';
    prepared(insert).run([cluster, at, type, key, operator, json]);
  }

  private addChanges({ changes = [] }: Reading): void {
    const unsaved = changes.filter((change) => !this.savedChanges.has(change));
    saveChanges(this.database, this.cluster, unsaved);
    for (const change of unsaved) this.savedChanges.add(change);
  }

  private addRestarts({ restarts }: Reading): void {
    const known = this.restarts;
    this.restarts = new Set();
    for (const restart of restarts) {
      const json = JSON.stringify(restart);
      this.restarts.add(json);
      if (!known.has(json) && !Number.isNaN(toMs(restart.at))) addRestart(this.database, this.cluster, restart);
    }
  }
}
