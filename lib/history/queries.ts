import type { OperatorReport, Report } from '@/lib/report/schema';
import { statusOf, worstOf } from '@/lib/report/status';
import { type Detail, type RestartEvent, restartsWithin, type Span, type Timeline } from '@/lib/report/timeline';
import { inReadingOrder } from '@/lib/report/tree';
import { groupBy, sortBy } from '@/lib/text/collections';
import { toIso, toMs } from '@/lib/text/time';
import { type Database, rows } from './database';
import { episodesIn } from './episodes';
import type { FactType, Reading } from './reading';
import { isRollout, parseFinding } from './reading';
import { parseValue } from './values';

interface Change {
  type: FactType;
  key: string;
  operator: string | null;
  at: number;
  value: string | null;
}

/** The facts that stood at a moment: of each, the last row written by then, unless that row ends it. */
export function standingAt(database: Database, cluster: string, time: number): (Change & { value: string })[] {
  const sql = `SELECT type, key, operator, at, value FROM changes WHERE value IS NOT NULL AND id IN
    (SELECT MAX(id) FROM changes WHERE cluster = ? AND at <= ? GROUP BY type, key) ORDER BY key`;
  return rows(database, sql, cluster, time);
}

export interface Sighting {
  operator: OperatorReport;
  at: string;
}

/** Every operator that is still on record, as it last was, with the time at which it went or the watch ended. */
export function lastSightings(database: Database, cluster: string): Sighting[] {
  const sql = `SELECT value, COALESCE(
      (SELECT MIN(at) FROM changes WHERE cluster = seen.cluster AND type = 'operator' AND key = seen.key AND id > seen.id),
      (SELECT MAX(stop) FROM watches WHERE cluster = seen.cluster), at) AS at
    FROM changes AS seen WHERE id IN
      (SELECT MAX(id) FROM changes WHERE cluster = ? AND type = 'operator' AND value IS NOT NULL GROUP BY key)`;
  return rows<{ value: string; at: number }>(database, sql, cluster).map(({ value, at }) => ({
    operator: parseValue<OperatorReport>(value),
    at: toIso(at),
  }));
}

export function observedIn(database: Database, cluster: string, from: number, to: number): Span[] {
  const sql = 'SELECT start, stop FROM watches WHERE cluster = ? AND stop >= ? AND start <= ? ORDER BY start';
  const merged: { start: number; stop: number }[] = [];
  for (const watch of rows<{ start: number; stop: number }>(database, sql, cluster, from, to)) {
    const last = merged.at(-1);
    if (last && watch.start <= last.stop) last.stop = Math.max(last.stop, watch.stop);
    else merged.push(watch);
  }
  return merged.map(({ start, stop }) => ({ from: toIso(Math.max(start, from)), to: toIso(Math.min(stop, to)) }));
}

export function reportAt(database: Database, key: string, cluster: Report['cluster'], time: number): Report {
  const facts = groupBy(standingAt(database, key, time), ({ type }) => type);
  const valuesOf = <T>(type: FactType): T[] => (facts.get(type) ?? []).map(({ value }) => parseValue<T>(value));
  const operators = valuesOf<OperatorReport>('operator');
  const findings = (facts.get('finding') ?? []).map(({ value }) => parseFinding(value));
  const gaps = valuesOf<Report['gaps']>('gaps').flat();
  // A cluster can be unknown though no operator is. Version 0.1 did not store that, and its gaps must tell.
  const [status] = valuesOf<Report['status']>('status');
  const wasUnknown = status ? status === 'unknown' : operators.length === 0 && gaps.length > 0;
  return {
    schemaVersion: 1,
    cluster,
    asOf: toIso(time),
    status: worstOf([
      ...findings.map(statusOf),
      ...operators.map(({ status }) => status),
      wasUnknown ? 'unknown' : 'none',
    ]),
    stale: false,
    loading: false,
    operators,
    findings: inReadingOrder(findings),
    gaps,
  };
}

export function timelineOf(
  database: Database,
  cluster: string,
  span: Span,
  operator?: string,
  detail?: Detail,
): Timeline {
  const [from, to] = [toMs(span.from), toMs(span.to)];
  const ofOperator = '(? IS NULL OR operator = ?)';
  const who = [operator ?? null, operator ?? null];
  const episodes = episodesIn(database, cluster, from, to, operator);

  /** The rows at which `field` of a fact changed, each with the value at the change before it. */
  const turns = (type: FactType, field: string, select = 'value') => {
    if (detail === 'faults' && !(type === 'operator' && episodes.length > 0)) return [];
    const sql = `SELECT key, operator, at, ${select} AS value, value ->> '${field}' AS field FROM changes
      WHERE cluster = ? AND type = ? AND at <= ? AND ${ofOperator} ORDER BY id`;
    const byKey = groupBy(
      rows<Change & { field: unknown }>(database, sql, cluster, type, to, ...who),
      ({ key }) => key,
    );
    const all = [...byKey.values()].flatMap((changes) =>
      changes
        .filter((change, index) => index === 0 || change.field !== changes[index - 1]?.field)
        .map((change, index, kept) => ({
          ...change,
          before: kept[index - 1]?.value,
          until: kept[index + 1]?.at ?? to,
        })),
    );
    return sortBy(all, ({ at }) => at);
  };
  const events = <T>(type: FactType, field: string, isEvent: (before: T, after: T) => boolean = () => true) =>
    turns(type, field)
      .filter(
        ({ at, before, value }) => at >= from && before && value && isEvent(JSON.parse(before), JSON.parse(value)),
      )
      .map(({ at, value }) => ({ ...parseValue<T>(value ?? '{}'), at: toIso(at) }));
  const states = (type: FactType, field: string) =>
    turns(type, field, 'NULL')
      .filter(({ until }) => until >= from)
      .map((turn) => ({ at: toIso(turn.at), operator: turn.operator ?? '', key: turn.key, state: turn.field }));

  const restarts = `SELECT value FROM restarts WHERE cluster = ? AND at BETWEEN ? AND ? AND ${ofOperator} ORDER BY at`;
  return {
    ...span,
    observed: observedIn(database, cluster, from, to),
    restarts: restartsWithin(
      rows<{ value: string }>(database, restarts, cluster, from, to, ...who).map(({ value }) =>
        parseValue<RestartEvent>(value),
      ),
      span,
    ),
    rollouts: events<Reading['templates'][number]>('template', 'hash', isRollout).map(
      ({ hash: _, ...rollout }) => rollout,
    ),
    certificates: events<Reading['certificates'][number]>('certificate', 'fingerprint'),
    leaders: states('leader', 'holder').map(({ key, state, ...moment }) => ({
      ...moment,
      lock: key,
      holder: (state as string | null) ?? undefined,
    })),
    statuses: states('operator', 'status').map(({ key: _, state, ...moment }) => ({
      ...moment,
      status: (state as OperatorReport['status'] | null) ?? 'gone',
    })),
    episodes,
  };
}
