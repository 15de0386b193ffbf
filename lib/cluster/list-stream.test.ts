import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines, readList } from './list-stream';

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[],é🙂a\n') });
const item = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 3 })));
const chunkSize = fc.integer({ min: 1, max: 40 });

test('a list gives the same items as JSON.parse, wherever its bytes are cut', async () => {
  const property = fc.asyncProperty(fc.array(item), awkward, chunkSize, async (items, token, size) => {
    const text = JSON.stringify({ metadata: { continue: token }, items, kind: 'List' });
    const seen = [];
    const envelope = await readList(inChunks(text, size), (each) => void seen.push(each));
    expect(seen).toEqual(JSON.parse(text).items);
    expect(envelope.metadata.continue).toBe(token);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a list is left once its reader has had enough, and one that is cut short is an error', async () => {
  const seen = [];
  const upToTwo = (each) => (seen.push(each) === 2 ? 'enough' : undefined);
  expect(await readList(inChunks('{"items":[{"a":1},{"a":2},{"a":3}]}', 5), upToTwo)).toBeUndefined();
  expect(seen).toEqual([{ a: 1 }, { a: 2 }]);
  await expect(readList(inChunks('{"items":[{"a":1},{"a"', 5), () => undefined)).rejects.toThrow();
});

test('lines come out whole, wherever their bytes are cut', async () => {
  const property = fc.asyncProperty(awkward, chunkSize, async (text, size) => {
    const lines = [];
    for await (const line of readLines(inChunks(`${text}\n`, size))) lines.push(line);
    expect(lines).toEqual(text.split('\n'));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
