import { expect, test } from 'vitest';
import { folderOf, readFiles } from '@/e2e/dump/files';
import { mustGather } from '@/e2e/dump/layouts';
import { reportOn, rootsIn, sampleCluster } from '@/e2e/dump/sample';
import { readDump } from '.';

const at = (time) => `2030-01-31T${time}:00.000Z`;
const lease = (namespace, time) => ({
  kind: 'Lease',
  metadata: { namespace, name: 'a' },
  spec: { renewTime: at(time) },
});
const pod = (time) => ({ kind: 'Pod', metadata: { namespace: 'n', name: 'a', creationTimestamp: at(time) } });
const GO_STAMPS = '2030-01-31 11:00:00.000000000 +0200 CEST m=+1.3\n2030-01-31 09:04:00 +0000 UTC m=+241.3\n';

test.each([
  ['a timestamp file', { timestamp: GO_STAMPS, 'a.json': pod('01:00') }, '09:00', '09:04'],
  ["a node's heartbeat", { 'a.json': lease('kube-node-lease', '09:00'), 'b.json': pod('09:20') }, '09:00', '09:20'],
  [
    'a heartbeat, not a holder whose clock is ahead',
    { 'a.json': [lease('kube-node-lease', '09:00'), lease('n', '10:00')] },
    '09:00',
    '09:00',
  ],
  ['the latest time in one file', { 'a.json': [lease('n', '08:00'), pod('09:00')] }, '09:00', '09:00'],
  [
    'the latest time in several, less the time to take them',
    { 'a.json': lease('n', '08:00'), 'b.json': pod('09:00') },
    '08:55',
    '09:00',
  ],
])('the time of a dump comes from %s', async (_, files, start, end) => {
  expect(await readFiles(files)).toMatchObject({ asOf: at(start), capturedUntil: at(end) });
});

test('a lease is not expired because its file was written early, but is at a later --now', async () => {
  const { fixture, capture } = sampleCluster();
  const files = mustGather(capture);
  const stamps = Object.keys(files).find((path) => path.endsWith('timestamp'));
  const folder = folderOf({ ...files, [stamps]: `${files[stamps]}${fixture.ago('-30m')}\n` });
  const expired = async (now) =>
    rootsIn(reportOn(await readDump(folder, { now }))).filter((root) => root.startsWith('lease/'));
  expect(await expired()).toEqual([]);
  expect(await expired(fixture.ago('-30m'))).toContain('lease/expired gadget-operator-lock');
});
