import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { readingOf } from '@/lib/monitor/reading';
import { incidentsOf, isResolved } from '@/lib/report/incidents';
import { reportSchema } from '@/lib/report/schema';
import { Fixture } from '@/lib/testing';
import { uninstalled } from '@/lib/testing/resources';
import { DAY, HOUR, MINUTE, SECOND, toIso } from '@/lib/text/time';
import { HISTORY_FILE, History } from '.';
import { MIGRATIONS, openDatabase, pragma, rows } from './database';

const START = Math.floor((Date.now() - 2 * DAY) / SECOND) * SECOND;
const CLUSTER = { id: 'fixture', name: 'fixture', source: 'live' };
const ALL = { from: '2000-01-01T00:00:00.000Z', to: '2100-01-01T00:00:00.000Z' };
const at = (seconds) => toIso(START + seconds * SECOND);

function staged(stage = (_) => {}) {
  const fixture = new Fixture();
  stage(fixture);
  return readingOf(fixture.diagnose());
}
const healthy = staged();
const broken = staged((fixture) =>
  fixture.crashLoop({ reason: 'OOMKilled', exitCode: 137, startedAt: at(9), finishedAt: at(10) }),
);
const seenAt = (seconds, reading, report = {}) => ({
  ...reading,
  report: { ...reading.report, asOf: at(seconds), ...report },
});

let dataDir;
let file;
const open = (limits = {}) => History.open({ dataDir, retentionMs: 30 * DAY, maxBytes: 2 ** 28, ...limits });
const play = (history, steps) => {
  for (const [seconds, reading] of Object.entries(steps)) history.record('c', seenAt(Number(seconds), reading));
};
const changesIn = async () => rows(await openDatabase(file), 'SELECT id FROM changes').length;

beforeEach(() => {
  dataDir = mkdtempSync(path.join(tmpdir(), 'opvitals-history-'));
  file = path.join(dataDir, HISTORY_FILE);
});
afterEach(() => rmSync(dataDir, { recursive: true, force: true }));

test('an earlier moment reads back as it was, and an unobserved one not at all', async () => {
  const history = await open();
  play(history, { 0: healthy, 10: broken, 20: healthy, 600: healthy });
  expect(history.reportAt('c', CLUSTER, at(15))).toEqual(seenAt(15, broken).report);
  expect(history.reportAt('c', CLUSTER, at(5))).toEqual(seenAt(5, healthy).report);
  expect([at(-60), at(300), at(900), 'never'].map((time) => history.reportAt('c', CLUSTER, time))).toEqual(
    Array(4).fill(undefined),
  );
  expect(history.reportAt('another', CLUSTER, at(15))).toBeUndefined();
});

test('the timeline has episodes, restarts, statuses, leaders, rollouts, certificates and the time observed', async () => {
  const history = await open();
  const renewed = await new Fixture().authority.issue({ dns: ['widget-webhook.widgets.svc'] });
  const upgraded = staged((fixture) => {
    fixture.container.image = 'example.com/widget-operator:2.0.0';
    fixture.lease.spec.holderIdentity = `${fixture.pod.metadata.name}_2`;
    Object.assign(fixture.secret.data, { 'tls.crt': renewed.bundle, 'tls.key': btoa(renewed.key) });
  });
  play(history, { 0: healthy, 10: broken, 15: broken, 20: upgraded, 600: upgraded });
  const timeline = history.timeline('c', ALL, 'widgets/widget-operator');
  const faults = history.timeline('c', ALL, 'widgets/widget-operator', 'faults');
  expect(faults).toEqual({ ...timeline, rollouts: [], certificates: [], leaders: [] });
  expect(timeline).toMatchObject({
    observed: [
      { from: at(0), to: at(20) },
      { from: at(600), to: at(600) },
    ],
    restarts: [{ at: at(9), workload: 'Deployment/widget-operator', reason: 'OOMKilled', exitCode: 137, count: 7 }],
    statuses: [
      { at: at(0), status: 'healthy' },
      { at: at(10), status: 'failing' },
      { at: at(20), status: 'healthy' },
    ],
    leaders: [{ at: at(0) }, { at: at(20), holder: expect.stringMatching(/_2$/) }],
    rollouts: [{ at: at(20), images: ['example.com/widget-operator:2.0.0'] }],
    certificates: [{ at: at(20), where: 'Secret widgets/widget-webhook-cert, tls.crt' }],
  });
  expect(timeline.episodes).toEqual(broken.report.findings.map((finding) => ({ finding, from: at(10), to: at(20) })));
  expect(history.timeline('c', { from: at(12), to: at(14) }).statuses).toMatchObject([
    { at: at(10), status: 'failing' },
  ]);
  expect(history.timeline('c', ALL, 'another/operator')).toMatchObject({ episodes: [], restarts: [], statuses: [] });
});

test('a template hash of an earlier version is no rollout, unless the images changed too', async () => {
  const history = await open();
  const running = (hash, image) => ({ ...healthy, templates: [{ ...healthy.templates[0], hash, images: [image] }] });
  const rollouts = (cluster, readings) => {
    for (const [index, reading] of readings.entries()) history.record(cluster, seenAt(10 * index, reading));
    return history.timeline(cluster, ALL).rollouts.map((rollout) => rollout.at);
  };
  const released = running('5d41402abc4b2a76', 'a:1');
  expect(rollouts('same', [released, running('revision:x', 'a:1'), running('revision:y', 'a:1')])).toEqual([at(20)]);
  expect(rollouts('upgraded', [released, running('revision:x', 'a:2')])).toEqual([at(10)]);
});

test('a moment at which no workload could be read is unknown, as it was', async () => {
  const history = await open();
  const blind = staged((fixture) => Object.assign(fixture.unread, { Deployment: 'forbidden' }));
  play(history, { 0: blind, 10: healthy, 20: healthy });
  expect([5, 15].map((seconds) => history.reportAt('c', CLUSTER, at(seconds)).status)).toEqual(['unknown', 'healthy']);
});

test('only changes are stored, even where the wording of a finding changes at every tick', async () => {
  const history = await open();
  play(history, { 0: broken });
  const before = await changesIn();
  for (let seconds = 10; seconds < HOUR / SECOND; seconds += 10) {
    const findings = broken.report.findings.map((each, index) =>
      index === 0 ? { ...each, summary: `${seconds} times` } : each,
    );
    history.record('c', seenAt(seconds, broken, { findings }));
  }
  expect((await changesIn()) - before).toBe(9);
});

test('a fault goes on across a restart, and one that resolved unseen ends between its last sight and the next reading', async () => {
  play(await open(), { 0: broken, 10: broken });
  play(await open(), { 100: broken, 110: broken });
  const history = await open();
  play(history, { 900: healthy });
  expect(history.timeline('c', ALL).episodes[0]).toMatchObject({ from: at(0), to: at(110.001), endedBy: at(900) });
  expect(history.reportAt('c', CLUSTER, at(110)).status).toBe('failing');
});

test('two instances on one folder make one history', async () => {
  const both = [await open(), await open()];
  for (const step of [{ 0: healthy }, { 10: broken }, { 20: healthy }]) for (const history of both) play(history, step);
  const { observed, episodes, restarts } = both[0].timeline('c', ALL);
  expect([observed.length, episodes.length, restarts.length]).toEqual([1, broken.report.findings.length, 1]);
  expect(both.map(({ problem }) => problem)).toEqual([undefined, undefined]);
});

test('on a full disk it says so and loses nothing, and it goes on when there is room', async () => {
  const database = await openDatabase(file);
  const history = new History(database, { dataDir, retentionMs: 30 * DAY, maxBytes: 2 ** 28 });
  play(history, { 0: healthy });
  database.exec(`PRAGMA max_page_count = ${pragma(database, 'page_count')}`);
  play(history, { 10: broken });
  expect(history.problem).toMatch(/History is not being saved.*disk is full/);
  expect(history.reportAt('c', CLUSTER, at(0)).status).toBe('healthy');
  expect(history.reportAt('c', CLUSTER, at(10))).toBeUndefined();
  database.exec('PRAGMA max_page_count = 100000');
  play(history, { 20: broken });
  expect(history.problem).toBeUndefined();
  expect(history.reportAt('c', CLUSTER, at(20)).findings).toEqual(broken.report.findings);
});

test.for([
  [
    'has a damaged page',
    /malformed\. To start a new history/,
    () => {
      const sample = readFileSync(new URL('sample-v1.sqlite', import.meta.url));
      writeFileSync(file, sample.fill(0xff, sample.length - 4096));
    },
  ],
  ['is no database', /not a database/, () => writeFileSync(file, 'x'.repeat(5000))],
  [
    'is from a newer release',
    /newer opvitals/,
    async () =>
      (await openDatabase(file, [...MIGRATIONS, 'CREATE TABLE later (x)'])).exec('PRAGMA wal_checkpoint(TRUNCATE)'),
  ],
])('a file that %s is left alone, and history is kept in memory', async ([, why, prepare]) => {
  await prepare();
  const before = readFileSync(file);
  const history = await open();
  play(history, { 0: broken });
  expect(history.problem).toMatch(why);
  expect(history.reportAt('c', CLUSTER, at(0)).status).toBe('failing');
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('damage that a read meets stays reported, though writes and other reads go on', async () => {
  const history = await open();
  play(history, { 0: broken, 10: healthy });
  (await openDatabase(file)).exec("UPDATE changes SET value = '{' WHERE type = 'finding' AND value IS NOT NULL");
  expect(history.timeline('c', ALL).episodes).toEqual([]);
  play(history, { 20: healthy });
  expect(history.reportAt('c', CLUSTER, at(20)).status).toBe('healthy');
  expect(history.problem).toMatch(/^History cannot be read from .*To start a new history/);
  expect(history.readProblem).toBe(history.problem);
});

test('a file that could not be made at the start is tried again', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const obstacle = path.join(dataDir, 'later');
  writeFileSync(obstacle, '');
  const history = await open({ dataDir: obstacle });
  play(history, { 0: healthy });
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(history.problem).toMatch(/not being saved/);
  rmSync(obstacle);
  await vi.waitFor(() => {
    vi.advanceTimersByTime(MINUTE);
    expect(history.problem).toBeUndefined();
  }, MINUTE);
  play(history, { 10: broken });
  history.close();
  expect((await open({ dataDir: obstacle })).reportAt('c', CLUSTER, at(10)).findings).toEqual(broken.report.findings);
});

test('what is past the retention goes, and what still stood then stays', async () => {
  const history = await open({ retentionMs: HOUR });
  play(history, { 0: broken, 10: healthy, 20: healthy, 7200: healthy });
  expect(history.timeline('c', ALL)).toMatchObject({ episodes: [], restarts: [], observed: [{ from: at(7200) }] });
  expect(history.reportAt('c', CLUSTER, at(7200)).operators).toEqual(healthy.report.operators);
});

test('past its size the oldest goes first', async () => {
  const history = await open({ maxBytes: 200_000 });
  const steps = Array.from({ length: (61 * MINUTE) / (20 * SECOND) }, (_, index) => [
    index * 20,
    index % 2 ? broken : healthy,
  ]);
  play(history, Object.fromEntries([...steps, [4800, broken]]));
  expect(history.reportAt('c', CLUSTER, at(20))).toBeUndefined();
  expect(history.reportAt('c', CLUSTER, at(3620)).status).toBe('failing');
  (await openDatabase(file)).exec('PRAGMA wal_checkpoint(TRUNCATE)');
  expect(statSync(file).size).toBeLessThan(220_000);
});

const LEAK = 'dial app:hunter2x9@tcp(db:3306)/shop: connection refused';
/** With an id that masking would change, if it were text. */
const quoting = (text) => ({
  ...broken.report.findings[0],
  id: 'webhook/calls-failing:Service/shop/token:https',
  summary: text,
  evidence: [{ source: 'Log', text }],
});

test('a row that was written unmasked is masked when it is read, and keeps its ids', async () => {
  const history = await open();
  history.record('c', seenAt(0, broken, { findings: [quoting('TEXT')] }));
  (await openDatabase(file)).prepare("UPDATE changes SET value = replace(value, 'TEXT', ?)").run([LEAK]);
  const masked = quoting(LEAK.replace('hunter2x9', '[redacted]'));
  expect(history.reportAt('c', CLUSTER, at(0)).findings).toEqual([masked]);
  expect(history.timeline('c', ALL).episodes.map(({ finding }) => finding)).toEqual([masked]);
});

test('no credential is written, even if a finding quotes one', async () => {
  (await open()).record('c', seenAt(0, broken, { findings: [quoting(LEAK)] }));
  const written = JSON.stringify(rows(await openDatabase(file), 'SELECT value FROM changes'));
  expect(written).toContain('app:[redacted]@tcp(db:3306)');
  expect(written).not.toContain('hunter2x9');
});

test('a migration runs once, on what is there', async () => {
  play(await open(), { 0: broken });
  const later = [...MIGRATIONS, 'ALTER TABLE changes ADD COLUMN note TEXT'];
  await openDatabase(file, later);
  expect(rows(await openDatabase(file, later), "SELECT note FROM changes WHERE type = 'operator'")).toEqual([
    { note: null },
  ]);
});

test('the migration from version 1 keeps every row', async () => {
  copyFileSync(new URL('sample-v1.sqlite', import.meta.url), file);
  const contentsOf = (database) =>
    ['changes', 'restarts', 'watches'].map((name) => rows(database, `SELECT * FROM ${name}`));
  const old = await openDatabase(file, MIGRATIONS.slice(0, 1));
  const before = contentsOf(old);
  old.close();
  const migrated = await openDatabase(file);
  expect(pragma(migrated, 'user_version')).toBe(2);
  expect(before.map(({ length }) => length)).not.toContain(0);
  expect(contentsOf(migrated)).toEqual(before);
  expect(rows(migrated, 'SELECT * FROM object_changes')).toEqual([]);
});

test('changes to objects go when they are past the retention', async () => {
  const history = await open({ retentionMs: HOUR });
  const database = await openDatabase(file);
  const insert = database.prepare("INSERT INTO object_changes VALUES ('c', ?, ?, NULL, '{}')");
  insert.run(['old', START]);
  insert.run(['recent', START + 90 * MINUTE]);
  play(history, { 7200: healthy });
  expect(rows(database, 'SELECT key FROM object_changes')).toEqual([{ key: 'recent' }]);
});

test('the sample of version 1 opens whole', async () => {
  copyFileSync(new URL('sample-v1.sqlite', import.meta.url), file);
  const history = await open();
  expect(history.problem).toBeUndefined();
  const { findings, operators } = reportSchema.parse(history.reportAt('c', CLUSTER, '2026-12-01T03:02:15Z'));
  expect(findings.map(({ code }) => code)).toEqual([
    'workload/oom-killed',
    'service/no-ready-pod',
    'webhook/no-ready-endpoint',
  ]);
  expect(findings[0].evidence[0].text).toContain('exit code 137');
  expect(findings[0].headline).toBe(findings[0].title);
  expect(history.timeline('c', ALL).episodes.filter(({ finding }) => finding.headline !== finding.title)).toEqual([]);
  expect(operators).toMatchObject([{ id: 'widgets/widget-operator', status: 'failing' }]);
  const counts = Object.entries(history.timeline('c', ALL)).flatMap(([name, list]) =>
    Array.isArray(list) ? [[name, list.length]] : [],
  );
  expect(Object.fromEntries(counts)).toEqual({
    observed: 1,
    restarts: 1,
    rollouts: 1,
    certificates: 1,
    leaders: 2,
    statuses: 3,
    episodes: 3,
  });
});

test('the incident in the sample of version 1 has its victims, and its beginning only as a bound', async () => {
  copyFileSync(new URL('sample-v1.sqlite', import.meta.url), file);
  const [incident, ...others] = incidentsOf((await open()).timeline('c', ALL));
  expect(others).toEqual([]);
  expect(incident).toMatchObject({ root: { finding: { code: 'workload/oom-killed' } }, sinceIs: 'at-latest' });
  expect([incident.victims.length, isResolved(incident)]).toEqual([2, true]);
});

test('a restart that version 1 stored is not counted again', async () => {
  const history = await open();
  const [{ podUid: _, total: __, from: ___, ...old }] = broken.restarts;
  (await openDatabase(file))
    .prepare("INSERT INTO restarts VALUES ('c', ?, ?, ?, ?, ?)")
    .run([START, old.operator, old.pod, old.container, JSON.stringify({ ...old, at: at(0), count: 5 })]);
  history.record('c', seenAt(10, { ...broken, restarts: [{ ...broken.restarts[0], from: at(-60) }] }));
  expect(history.timeline('c', ALL).restarts.map(({ count }) => count)).toEqual([5, 2]);
});

test('an operator that has gone is remembered with the time at which it went', async () => {
  const history = await open();
  play(history, { 0: healthy, 10: healthy });
  const seen = (seconds) => [{ operator: { id: 'widgets/widget-operator' }, at: at(seconds) }];
  expect(history.lastSightings('c')).toMatchObject(seen(10));
  play(history, { 20: staged(uninstalled), 30: staged(uninstalled) });
  expect(history.lastSightings('c')).toMatchObject(seen(20));
  expect(history.lastSightings('another')).toEqual([]);
});
