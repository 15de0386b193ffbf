import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readFiles, readOne } from '@/e2e/dump/files';
import { byHand } from '@/e2e/dump/layouts';
import { reportOn, rootsIn, sampleCluster } from '@/e2e/dump/sample';
import { readDemo, readDump, serializeSnapshot, writeSnapshot } from '.';

/** Written by the first release. It must open in every later one, so it is never written again. */
const VERSION_1 = new URL('./samples/version-1.json', import.meta.url).pathname;
const stored = () => JSON.parse(readFileSync(VERSION_1, 'utf8'));

test('a file of version 1 opens whole', async () => {
  const { snapshot } = stored();
  const opened = await readDump(VERSION_1);
  // Later releases may add fields, but lose none.
  expect(opened).toMatchObject({ ...snapshot, cluster: { ...snapshot.cluster, source: 'dump' } });
  expect(rootsIn(reportOn(opened))).toEqual(['workload/crash-loop widget-operator']);
});

test('a field that a file predates reads as empty', async () => {
  const file = stored();
  const pods = ({ collections }) => collections.find(({ kind }) => kind === 'Pod').items;
  for (const pod of pods(file.snapshot)) delete pod.spec.volumes;
  expect(pods(await readOne(file)).map(({ spec }) => spec.volumes)).toEqual([[], []]);
});

test.each([
  ['gzipped', writeSnapshot],
  ['plain', serializeSnapshot],
])('a live snapshot reads back, %s, to the same report', async (_, write) => {
  const { fixture } = sampleCluster();
  fixture.observations = {};
  fixture.resource.spec = { tls: { secretName: 'own-tls' } };
  const { report, model } = fixture.diagnose();
  const opened = await readOne(write(model.view.snapshot));
  expect(opened.collections).toEqual(model.view.snapshot.collections);
  expect(reportOn(opened)).toEqual({ ...report, cluster: { ...report.cluster, source: 'dump' } });
});

test('no planted secret is in the file, in any spelling', async () => {
  const { fixture, capture } = sampleCluster();
  const planted = 'hunter2-Zq81xLm0planted';
  const key = fixture.leaf.key;
  Object.assign(fixture.container, {
    env: [
      { name: 'DB_PASSWORD', value: planted },
      { name: 'DATABASE_URL', value: `postgres://app:${planted}@db/app` },
      { name: 'PEM', value: key },
    ],
    args: [`--api-token=${planted}`, '--client-secret', planted],
  });
  const copy = { 'kubectl.kubernetes.io/last-applied-configuration': `{"data":{"a":"${btoa(planted)}"}}` };
  Object.assign(fixture.secret, { stringData: { word: planted } }).data.word = btoa(planted);
  fixture.secret.metadata.annotations = copy;
  fixture.resource.spec = { adminPassword: planted };
  fixture.resource.status.message = `login failed with password=${planted}`;
  fixture.add('v1/ConfigMap', 'widgets', 'settings', { data: { 'app.ini': `pin = ${planted}`, pin: planted } });
  fixture.warn(fixture.pod, 'Failed', `sent Authorization: Bearer ${planted}`);
  const logs = capture.logs.map((log) => ({
    ...log,
    text: `error: token=${planted}\n${key}`.replace(/^/gm, `${fixture.ago('1m')} `),
  }));
  const broken = `apiVersion: v1\nkind: Secret\nstringData:\n  word: "${planted}\n`;

  const snapshot = await readFiles({
    ...byHand({ ...capture, objects: fixture.objects, logs }),
    'broken.yaml': broken,
  });
  const text = gunzipSync(writeSnapshot(snapshot)).toString();
  const decoded = text.replace(/[A-Za-z\d+/]{24,}=*/g, (run) => Buffer.from(run, 'base64').toString('latin1'));
  expect(text).toContain('DB_PASSWORD');
  expect(decoded).toContain('BEGIN CERTIFICATE');
  for (const secret of [planted, key.split('\n')[1]]) expect(text + decoded).not.toContain(secret);
});

test('a file that was written with credentials in it is masked when it is read, to the same findings', async () => {
  const file = stored();
  const leak = 'dial app:hunter2x9@tcp(db:3306)/shop: connection refused';
  const logs = Object.entries(file.snapshot.probes).filter(([key, { read }]) => key.startsWith('log|') && read.value);
  for (const [, { read }] of logs) {
    read.value.tail.push(leak, 'data:', '  pin: hunter2x9');
    for (const signature of read.value.signatures) {
      signature.message += ` ${leak}`;
      Object.assign(signature, { key: signature.message, trace: ['DB_PASS=hunter2x9'] });
    }
  }
  const [pod] = file.snapshot.collections.find(({ kind }) => kind === 'Pod').items;
  pod.spec.containers[0].env = [{ name: 'DB_PASS', value: 'hunter2x9' }];
  pod.status.reason = leak;
  file.snapshot.problems.push({ what: 'app.log', why: leak });

  const opened = await readOne(file);
  expect(JSON.stringify(opened)).not.toContain('hunter2x9');
  expect(JSON.stringify(reportOn(opened))).toContain('app:[redacted]@tcp(db:3306)/shop');
  const ids = (snapshot) => reportOn(snapshot).findings.map(({ id }) => id);
  expect(ids(opened)).toEqual(ids(await readDump(VERSION_1)));
});

test.each([
  [
    'of a later version',
    (file) => ({ ...file, version: 2 }),
    /version 2, and this release reads up to version 1: upgrade/,
  ],
  ['with no version', (file) => ({ ...file, version: undefined }), /damaged snapshot: it has no valid version/],
  [
    'with a bad time',
    (file) => ({ ...file, snapshot: { ...file.snapshot, asOf: 'noon' } }),
    /snapshot\.asOf: is not a time/,
  ],
  [
    'with a bad log',
    (file) => JSON.stringify(file).replace('"signatures":[', '"signatures":[7,'),
    /probes\.log\|.*signatures\.0/,
  ],
  ['cut short', (file) => JSON.stringify(file).slice(0, 2000), /cut short/],
])('a file %s is refused, with the reason', async (_, damage, reason) => {
  await expect(readOne(damage(stored()))).rejects.toThrow(reason);
});

test('the demo is a snapshot, and says that it is the demo', () => {
  expect(readDemo().cluster.source).toBe('demo');
});
