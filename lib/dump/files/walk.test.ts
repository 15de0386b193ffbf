import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { tarOf, zipOf } from '@/e2e/dump/archives';
import { folderOf, readFiles, readOne } from '@/e2e/dump/files';
import { mustGather } from '@/e2e/dump/layouts';
import { sampleCluster } from '@/e2e/dump/sample';
import { readDump } from '..';
import { LIMITS } from '../limits';

const files = { ...mustGather(sampleCluster().capture), 'unread.bin': Buffer.alloc(900_000, 7) };
const pod = (name) => ({ kind: 'Pod', metadata: { namespace: 'n', name } });
const namesIn = ({ collections }) => collections.flatMap(({ items }) => items.map(({ metadata }) => metadata.name));
const plain = ({ cluster, ...rest }) => JSON.parse(JSON.stringify({ id: cluster.id, ...rest }));
const renamed = (rename) => Object.fromEntries(Object.entries(files).map(([path, content]) => [rename(path), content]));

test.each([
  ['tar', () => tarOf(files)],
  ['tar.gz', async () => gzipSync(await tarOf(renamed((path) => `./${path}`)))],
  ['zip', () => zipOf(files)],
  ['zip made on Windows', () => zipOf(renamed((path) => path.replaceAll('/', '\\')))],
  ['tar.gz in a zip', async () => zipOf({ 'inner.tar.gz': gzipSync(await tarOf(files)) })],
  ['zip in a tar.gz', async () => gzipSync(await tarOf({ 'inner.zip': zipOf(files) }))],
])('a %s gives what the folder gives, whatever it is named', async (_, pack) => {
  expect(plain(await readOne(await pack()))).toEqual(plain(await readFiles(files)));
});

test('progress counts files and bytes', async () => {
  const seen = [];
  await readDump(folderOf({ 'a.json': pod('a'), 'b.json': pod('b') }), { onProgress: (step) => seen.push(step) });
  expect(seen.at(-1)).toEqual({ files: 2, bytes: 2 * JSON.stringify(pod('a'), undefined, 2).length });
});

test('links are not followed, in a folder or in an archive', async () => {
  const outside = folderOf({ 'other.json': pod('outside') });
  const folder = folderOf({ 'own.json': pod('own') });
  symlinkSync(outside, join(folder, 'folder'));
  symlinkSync(join(outside, 'other.json'), join(folder, 'file.json'));
  expect(namesIn(await readDump(folder))).toEqual(['own']);
  const archive = await tarOf({ 'own.json': pod('own') }, { 'file.json': join(outside, 'other.json') });
  expect(namesIn(await readOne(archive))).toEqual(['own']);
});

test('of an archive that was cut short, what came before the cut counts, and the cut is named', async () => {
  const noise = Buffer.concat(Array.from({ length: 4000 }, () => Buffer.from(crypto.randomUUID())));
  const archive = gzipSync(await tarOf({ 'a.json': pod('a'), 'noise.bin': noise, 'b.json': pod('b') }));
  const snapshot = await readOne(archive.subarray(0, archive.length / 2), 'cut.tgz');
  expect(namesIn(snapshot)).toEqual(['a']);
  expect(snapshot.problems).toContainEqual({ what: 'cut.tgz', why: expect.stringMatching(/cut short/) });
});

describe('input past a limit is refused', () => {
  test('a tar entry that declares more than may be unpacked', async () => {
    const archive = await tarOf({ 'a.log': '' });
    // The size field in GNU's binary form, then the header's checksum.
    archive
      .fill(0, 124, 136)
      .fill(0x80, 124, 125)
      .writeUIntBE(LIMITS.bytes + 1, 130, 6);
    const checksum = archive
      .fill(' ', 148, 156)
      .subarray(0, 512)
      .reduce((total, byte) => total + byte, 0);
    archive.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
    await expect(readOne(archive)).rejects.toThrow('it unpacks to more than 64 GiB');
  });

  test('a zip that declares far more than its size', async () => {
    await expect(readOne(zipOf({ 'a.log': '' }, 2 ** 31))).rejects.toThrow('more than 300 times its size');
  });

  test('a gzip stream of nothing but repeats', async () => {
    const member = gzipSync(Buffer.alloc(16 * 1024 * 1024, 'a'));
    const bomb = Buffer.concat(Array.from({ length: 64 }, () => member));
    await expect(readFiles({ 'a.log.gz': bomb })).rejects.toThrow('more than 300 times its size');
  });

  test('too many files', async () => {
    const limit = LIMITS.files;
    LIMITS.files = 2;
    const refusal = readOne(await tarOf({ a: '', b: '', c: '' })).finally(() =>
      Object.assign(LIMITS, { files: limit }),
    );
    await expect(refusal).rejects.toThrow('it holds more than 2 files');
  });

  test('a list of countless items without a kind', async () => {
    const list = `[${'{"metadata":{"name":"a"}},'.repeat(LIMITS.itemsWithoutKind + 1)}]`;
    await expect(readOne(gzipSync(list))).rejects.toThrow('a list has more than 300,000 items without a kind');
  });

  test('countless lists', async () => {
    await expect(readOne('[]\n'.repeat(LIMITS.lists + 1))).rejects.toThrow('it holds more than 100,000 lists');
  });

  test.each([
    ['list', `[${Array(10_000).fill(1)}]`],
    ['text', 'x'.repeat(500_000)],
  ])('a large %s that every item has an alias to', async (_, value) => {
    await expect(readOne(`- a: &large ${value}\n${'- a: *large\n'.repeat(2000)}`)).rejects.toThrow(
      'YAML aliases expand',
    );
  });

  test('archives within archives', async () => {
    const nest = (depth) => (depth === 0 ? pod('a') : zipOf({ 'inner.json': nest(depth - 1) }));
    expect(namesIn(await readOne(nest(3)))).toEqual(['a']);
    await expect(readOne(nest(4))).rejects.toThrow('its archives nest more than 3 deep');
  });

  test('folders within folders', async () => {
    const deep = { [`${'d/'.repeat(70)}a.json`]: pod('a') };
    await expect(readFiles(deep)).rejects.toThrow('its folders nest more than 64 deep');
    await expect(readOne(await tarOf(deep))).rejects.toThrow('its folders nest more than 64 deep');
  });

  test.each([
    ['JSON', `{"a":${'['.repeat(100_000)}`],
    ['YAML', `a: ${'['.repeat(100_000)}`],
  ])('values within values, in %s', async (_, text) => {
    await expect(readOne(text, 'deep')).rejects.toThrow('its values nest more than 200 deep, in deep');
  });

  test.each([
    ['multiply', Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`).join('')],
    ['contain themselves', 'loop: &self [*self]\n'],
  ])('YAML aliases that %s', async (_, text) => {
    await expect(readOne(`kind: &a0 Pod\n${text}`)).rejects.toThrow('its YAML aliases expand to more than 100,000');
  });
});
