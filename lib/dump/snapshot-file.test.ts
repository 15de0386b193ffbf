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
