import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { inTurns } from './turns';

test('bodies that arrive together come out whole, in turn, with other work between any two slices', async () => {
  const order = [];
  let other = setImmediate(function work() {
    order.push('other');
    other = setImmediate(work);
  });
  const read = async (letter) => {
    const slices = [];
    for await (const slice of inTurns(Readable.from([Buffer.alloc(150_000, letter)]))) {
      order.push(letter);
      slices.push(slice);
    }
    return Buffer.concat(slices).toString();
  };
  const bodies = await Promise.all([read('a'), read('b')]);
  clearImmediate(other);
  expect(bodies).toEqual(['a'.repeat(150_000), 'b'.repeat(150_000)]);
  expect(order.filter((each) => each !== 'other').join('')).toBe('ababab');
  expect(order.join()).not.toMatch(/[ab],[ab]/);
});
