import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import yaml from 'js-yaml';
import { expect, test } from 'vitest';
import { tarOf, zipOf } from '@/e2e/dump/archives';
import { folderOf, readFiles } from '@/e2e/dump/files';
import { byHand, listOf, toYaml } from '@/e2e/dump/layouts';
import { reportOn, sampleCluster } from '@/e2e/dump/sample';
import { InputError } from '@/lib/text/input-error';
import { readDump, serializeSnapshot } from '.';
import { Sections } from './parse/sections';

const RUNS = { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 100) };
const { capture } = sampleCluster();

const awkward = fc.string({
  unit: fc.constantFrom('a', ' ', '\n', '"', '\\', '{', ']', '- ', '---', 'items:', '#', ': ', 'é'),
});
const item = fc.record(
  { note: awkward, items: fc.array(fc.dictionary(awkward, awkward, { noNullPrototype: true })) },
  { noNullPrototype: true },
);
const printers = [toYaml, yaml.dump, JSON.stringify, (value) => JSON.stringify(value, undefined, 2)];

test('a list is split into exactly its items, whatever they hold and wherever the chunks end', () => {
  fc.assert(
    fc.property(fc.array(item), fc.constantFrom(...printers), fc.integer({ min: 1, max: 80 }), (items, print, size) => {
      const seen = [];
      const sections = new Sections({
        item: (value) => seen.push(value),
        document() {},
        broken: expect.fail,
        aside: expect.fail,
      });
      const text = print(listOf(items));
      for (let at = 0; at < text.length; at += size) sections.write(text.slice(at, at + size));
      sections.end();
      expect(seen).toEqual(items);
    }),
    RUNS,
  );
});

/** Reads and judges some bytes. Only a refusal for the user may be thrown, and no check may crash. */
function survivor() {
  const file = join(folderOf({}), 'input');
  return async (bytes) => {
    writeFileSync(file, bytes);
    const snapshot = await readDump(file).catch((error) => void expect(error).toBeInstanceOf(InputError));
    if (snapshot) expect(reportOn(snapshot).gaps.filter(({ why }) => /bug in opvitals/.test(why))).toEqual([]);
  };
}

const edits = fc.array(fc.tuple(fc.noBias(fc.nat(100_000)), fc.nat(40), fc.uint8Array({ maxLength: 4 })), {
  minLength: 1,
  maxLength: 4,
});

test.each([
  ['YAML', () => Buffer.from(toYaml(listOf(capture.objects)))],
  ['JSON', () => Buffer.from(JSON.stringify(capture.objects))],
  ['tar', () => tarOf(byHand(capture))],
  ['tar.gz', async () => gzipSync(await tarOf(byHand(capture)))],
  ['zip', () => zipOf(byHand(capture))],
  ['snapshot', async () => Buffer.from(serializeSnapshot(await readFiles(byHand(capture))))],
])('damaged %s is read or refused', async (_, make) => {
  const [original, survives] = [await make(), survivor()];
  const apply = (bytes, [where, cut, insert]) => {
    const at = where % bytes.length;
    // Half of the edits keep the length, so that an archive's later entries stay where they were.
    return Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + (cut % 2 ? insert.length : cut))]);
  };
  await fc.assert(
    fc.asyncProperty(edits, (some) => survives(some.reduce(apply, original))),
    RUNS,
  );
});

function pathsIn(value, path = []) {
  const children = typeof value === 'object' && value ? Object.entries(value) : [];
  return children.flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])]);
}

test('any value in any field of any object is judged without a crash', async () => {
  const survives = survivor();
  const change = fc.tuple(fc.constantFrom(...pathsIn(capture.objects)), fc.jsonValue({ maxDepth: 2 }));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 5, maxLength: 20 }), (changes) => {
      const objects = structuredClone(capture.objects);
      for (const [path, value] of changes) {
        const parent = path.slice(0, -1).reduce((at, key) => at?.[key], objects);
        if (typeof parent === 'object' && parent) parent[path.at(-1)] = structuredClone(value);
      }
      return survives(JSON.stringify(objects));
    }),
    RUNS,
  );
});
