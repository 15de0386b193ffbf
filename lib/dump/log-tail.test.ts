import { inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LOG_BYTES } from '@/lib/logs/span';
import { SECOND, toIso } from '@/lib/text/time';
import { Tail } from './log-tail';

const START = Date.parse('2026-01-02T12:00:00Z');

function kept(count, lineOf) {
  const tail = new Tail();
  for (let n = 0; n < count; n += 1) tail.write(`${lineOf(n)}\n`);
  const { bytes, isCut } = tail.pack();
  return { lines: inflateRawSync(bytes).toString().trimEnd().split('\n'), isCut };
}

const perSecond = (lines, n) => toIso(START + (n * SECOND) / lines);

test.each([
  ['a short log', 10, (n) => `${perSecond(1, n)} hello`, 10],
  ['a quiet log', 5000, (n) => `${perSecond(1, n)} hello`, 1000],
  ['a log with no times', 5000, (n) => `line ${n}`, 1000],
  ["a busy log with the kubelet's times", 20_000, (n) => `${perSecond(10, n)} hello`, 9100],
  ['a busy log with its own times', 20_000, (n) => JSON.stringify({ ts: perSecond(10, n), msg: 'hello' }), 9100],
])('of %s, the end is kept', (_, count, lineOf, expected) => {
  const { lines, isCut } = kept(count, lineOf);
  expect([lines.length, lines.at(-1), isCut]).toEqual([expected, lineOf(count - 1), expected < count]);
});

test('over the bound, the newest whole lines are kept', () => {
  const lineOf = (n) => `${perSecond(100, n)} ${'x'.repeat(50_000)}`;
  const { lines, isCut } = kept(400, lineOf);
  const fitting = Math.floor(LOG_BYTES / (lineOf(0).length + 1));
  expect([lines.length, lines[0].slice(0, 30), isCut]).toEqual([fitting, lineOf(400 - fitting).slice(0, 30), true]);
});
