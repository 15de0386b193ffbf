import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hashOf } from '@/lib/cluster/identity';
import { linkAliasOf, matchesLink } from './cluster-ids';
import { KnownClusters } from './known-clusters';

const [address, kubeconfigCa, rootCa, other] = ['address', 'proxy', 'root', 'other'].map(hashOf);
const bare = { address, kubeconfigCa };
const given = (...ids) => ({ collides: false, hasHistory: (id) => ids.includes(id) });

test.for([
  ['the same root CA, at another address', { ...bare, address: other, rootCa }, true],
  ['another root CA, at the same address', { ...bare, rootCa: other }, false],
  ['only the same address', bare, true],
  ["a kubeconfig with the cluster's own CA", { address: other, kubeconfigCa: rootCa }, true],
  ["only the same proxy's CA", { ...bare, address: other }, false],
  ['another UID, and all else the same', { ...bare, rootCa, uid: 'rebuilt' }, false],
])("a link's alias, for a reader with %s", ([, own, expected]) => {
  expect(matchesLink(own, 'uid', linkAliasOf({ ...bare, rootCa, uid: 'uid' }))).toBe(expected);
});

test('history and links follow a context through a new CA and a new permission, but not into a rebuilt cluster', () => {
  const known = new KnownClusters();
  known.remember('a', { ...bare, rootCa }, given());
  known.remember('a', { ...bare, rootCa: other }, given(rootCa));
  expect(known.remember('a', { ...bare, rootCa: other, uid: 'first' }, given(rootCa))).toMatchObject({
    id: 'first',
    historyId: rootCa,
    aliases: expect.arrayContaining([rootCa, other]),
  });
  const rebuilt = known.remember('a', { ...bare, uid: 'second' }, given(rootCa));
  expect(rebuilt.historyId).toBe('second');
  expect(rebuilt.aliases).not.toContain('first');
});

test("the history that was kept under a proxy's CA goes to one cluster only", () => {
  const known = new KnownClusters();
  expect(known.remember('a', bare, given(kubeconfigCa)).historyId).toBe(kubeconfigCa);
  expect(known.remember('b', { ...bare, address: other }, given(kubeconfigCa)).historyId).toBe(other);
});

test('a context that was set apart keeps its id in the next run, and a damaged file is made anew', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'opvitals-known-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(path.join(folder, 'clusters.json'), '[{');
  const { id } = new KnownClusters(folder).remember('b', bare, { ...given(), collides: true });
  expect(id).not.toBe(address);
  expect(new KnownClusters(folder).remember('b', bare, given()).id).toBe(id);
});
