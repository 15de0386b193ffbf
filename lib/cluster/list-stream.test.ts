import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines, readList, SMALL_LIST_BYTES } from './list-stream';

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** Leading spaces make a list one that is parsed item by item. */
async function* asList(text, size, isLarge) {
  if (isLarge) yield Buffer.alloc(SMALL_LIST_BYTES - 10, ' ');
  yield* inChunks(text, size);
}

const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[],é🙂a\n') });
const item = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 3 })));
const chunkSize = fc.integer({ min: 1, max: 40 });

test('a list gives the same items as JSON.parse, wherever its bytes are cut', async () => {
  const property = fc.asyncProperty(
    fc.array(item),
    awkward,
    chunkSize,
    fc.boolean(),
    async (items, token, size, isLarge) => {
      const text = JSON.stringify({ metadata: { continue: token }, items, kind: 'List' });
      const seen = [];
      const envelope = await readList(asList(text, size, isLarge), (each) => void seen.push(each));
      expect(seen).toEqual(JSON.parse(text).items);
      expect(envelope.metadata.continue).toBe(token);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test.for([false, true])(
  'a list is left once its reader has had enough, and one that is cut short is an error (large: %s)',
  async (isLarge) => {
    const seen = [];
    const upToTwo = (each) => (seen.push(each) === 2 ? 'enough' : undefined);
    expect(await readList(asList('{"items":[{"a":1},{"a":2},{"a":3}]}', 5, isLarge), upToTwo)).toBeUndefined();
    expect(seen).toEqual([{ a: 1 }, { a: 2 }]);
    await expect(readList(asList('{"items":[{"a":1},{"a"', 5, isLarge), () => undefined)).rejects.toThrow();
  },
);

test('lines come out whole, wherever their bytes are cut', async () => {
  const property = fc.asyncProperty(awkward, chunkSize, async (text, size) => {
    const lines = [];
    for await (const line of readLines(inChunks(`${text}\n`, size))) lines.push(line);
    expect(lines).toEqual(text.split('\n'));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
