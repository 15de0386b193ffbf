import yaml from 'js-yaml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Sections } from './sections';

function read(text) {
  const seen = { items: [], broken: [], logWrites: 0 };
  const sections = new Sections({
    item: (value) => seen.items.push(value),
    broken: (why) => seen.broken.push(why),
    log: () => ({ write: () => seen.logWrites++, end() {} }),
    document() {},
    aside() {},
  });
  sections.write(text);
  sections.end();
  return seen;
}

test('a list with an anchor in each item is parsed once, and aliases reach any earlier item', () => {
  const load = vi.spyOn(yaml, 'load');
  onTestFinished(() => load.mockRestore());
  const item = (n) => `- own: &a${n + 1} {n: ${n + 1}}\n  previous: *a${n}\n  first: *a0\n`;
  const text = `items:\n- own: &a0 {n: 0}\n${Array.from({ length: 5000 }, (_, n) => item(n)).join('')}`;
  const { items, broken } = read(text);
  expect([items.length, broken]).toEqual([5001, []]);
  expect(items.at(-1)).toEqual({ own: { n: 5000 }, previous: { n: 4999 }, first: { n: 0 } });
  expect(load.mock.calls.reduce((sum, [piece]) => sum + piece.length, 0)).toBe(text.length);
});

test('an anchor that is defined again holds from there on', () => {
  expect(read('- a: &x 1\n- a: *x\n- a: &x 2\n- a: *x\n').items.map(({ a }) => a)).toEqual([1, 1, 2, 2]);
});

test('a million empty lines are passed on together', () => {
  expect(read(`==== START logs for container a of pod b/c ====\n${'\n'.repeat(1e6)}`).logWrites).toBe(1);
});

test('empty lines stay in a text, and count in line numbers', () => {
  const gap = '\n'.repeat(100);
  const lines = '    x\n'.repeat(10_000);
  const { items, broken } = read(`- a: |\n    first\n${gap}${lines}- b: [\n`);
  expect(items[0]).toEqual({ a: `first\n${gap}${lines.replaceAll(' ', '')}` });
  expect(broken).toEqual([expect.stringContaining('starts on line 10103')]);
});
