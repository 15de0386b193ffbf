import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import { Digester, digestLog } from './digest';
import { fatalLine } from './fatal-line';
import { readByTime } from './read';
import { LOG_BYTES, LOG_SPAN_MS, spanReadMs } from './span';

const NOW = Date.parse('2026-01-02T12:00:00Z');
const zap = (level, msg) => JSON.stringify({ level, msg });

/** `count` lines, evenly over the `span` that ends at `end`. */
const spread = (count, span, textOf, end = NOW) =>
  Array.from({ length: count }, (_, n) => ({
    at: end - Math.round((span * (count - 1 - n)) / count),
    text: textOf(n),
  }));
const failingEvery = (lines) => (n) => (n % lines ? zap('info', 'Reconciled') : zap('error', 'no database'));

/** Answers as a kubelet does: the tail, then the time, then the limit. */
function kubelet(lines) {
  const asked = [];
  async function open({ tailLines = lines.length, sinceTime, limitBytes }) {
    asked.push({ tailLines, sinceTime });
    const wanted = lines.slice(-tailLines).filter(({ at }) => !(at < Date.parse(sinceTime)));
    const body = Buffer.from(wanted.map(({ at, text }) => `${toIso(at)} ${text}\n`).join('')).subarray(0, limitBytes);
    return Array.from({ length: Math.ceil(body.length / 60_000) }, (_, n) =>
      body.subarray(n * 60_000, (n + 1) * 60_000),
    );
  }
  const read = (wanted = {}, through = open) =>
    readByTime(through, { now: NOW, spanMs: LOG_SPAN_MS, hasEnded: false, ...wanted });
  return { asked, open, read };
}

test.each([
  ['a short log', 200, 10 * SECOND, undefined],
  ['a long log whose last lines span enough', 3000, 50 * MINUTE, true],
])('%s takes one request', async (_, count, span, isCut) => {
  const { asked, read } = kubelet(spread(count, span, () => zap('info', 'Reconciled')));
  expect(await read()).toMatchObject({ entries: Math.min(count, 1000), isCut });
  expect(asked).toHaveLength(1);
});

test('a busy log is read back by time', async () => {
  const digest = await kubelet(spread(18_000, 30 * MINUTE, failingEvery(300))).read();
  expect(digest).toMatchObject({ from: toIso(NOW - LOG_SPAN_MS), isCut: true, signatures: [{ count: 30 }] });
});

test('a burst after a silence counts as the whole span, and one after a rotation as what is left', async () => {
  const burst = spread(2000, 10 * SECOND, () => zap('info', 'Reconciled'));
  const old = { at: NOW - 60 * MINUTE, text: 'starting' };
  expect(spanReadMs(await kubelet([old, ...burst]).read())).toBe(LOG_SPAN_MS);
  expect(spanReadMs(await kubelet(burst).read())).toBeCloseTo(10 * SECOND, -2);
});

test('where the bound cuts, the newest lines are the ones that are read', async () => {
  const line = zap('info', 'x'.repeat(4000));
  const digest = await kubelet(spread(6000, MINUTE, () => line)).read();
  expect(digest).toMatchObject({ isCut: true, until: toIso(NOW) });
  expect(digest.entries * line.length).toBeLessThan(LOG_BYTES);
  expect(spanReadMs(digest)).toBeCloseTo(digest.entries * 10, -2);
});

test('if the longer read fails, the short one stands, and is known to be short', async () => {
  const { open, read } = kubelet(spread(5000, 50 * SECOND, failingEvery(100)));
  const digest = await read({}, (range) => (range.sinceTime ? Promise.reject(new Error('timeout')) : open(range)));
  expect(digest).toMatchObject({ entries: 1000, isCut: true });
  expect(spanReadMs(digest)).toBeCloseTo(10 * SECOND, -2);
});

test.each([
  ['after long lines', [...Array(500).fill(zap('info', 'x'.repeat(47_000))), 'panic: nil map']],
  ['above 3,000 lines of goroutines', ['panic: nil map', ...Array(3000).fill('\t/src/main.go:12 +0x1d')]],
])('a crash keeps its panic %s', async (_, texts) => {
  const lines = spread(texts.length, SECOND, (n) => texts[n], NOW - 60 * MINUTE);
  expect(fatalLine(await kubelet(lines).read({ hasEnded: true })).line.message).toBe('panic: nil map');
});

test('at 500 lines a second, later reads count every error once', async () => {
  const lines = spread(20_000, 40 * SECOND, failingEvery(700));
  let before;
  for (const now of [NOW - 30 * SECOND, NOW - 15_500, NOW - 15_400, NOW])
    before = await kubelet(lines.filter(({ at }) => at <= now)).read({ now, before });
  expect(before).toMatchObject({ entries: 20_000, signatures: [{ count: 29 }] });
  expect(before.skippedMs).toBeUndefined();
});

test('time that was rotated away between two reads does not count as read', async () => {
  const quiet = () => zap('info', 'Reconciled');
  const earlier = NOW - 5 * MINUTE;
  const before = await kubelet(spread(500, 10 * SECOND, quiet, earlier)).read({ now: earlier });
  expect(spanReadMs(await kubelet(spread(500, 10 * SECOND, quiet)).read({ before }))).toBeCloseTo(20 * SECOND, -3);
});

test('wherever a stream is cut, traces stay with their errors and keys stay masked', () => {
  const entry = [
    '2026-01-02 11:00:00 ERROR Reconciler - failed to sync',
    ...Array(20).fill('\tat io.example.Reconciler.step(Reconciler.java:42)'),
    'Caused by: java.io.IOException: disk full',
    '-----BEGIN PRIVATE KEY-----',
    ...Array(20).fill('MIIEvQIBADANBgkqhkiG9w0BAQEFAASC/error/MIIEvQIBADANBgkqhkiG9w0BA'),
    '-----END PRIVATE KEY-----',
  ];
  const log = Array(120).fill(entry).flat().join('\n');
  const whole = digestLog(log, toIso(NOW));
  expect(whole.signatures).toMatchObject([{ count: 120, message: expect.stringContaining('disk full') }]);
  expect(JSON.stringify(whole)).not.toContain('MIIEvQ');
  const property = fc.property(fc.integer({ min: 500, max: 200_000 }), (size) => {
    const digester = new Digester(toIso(NOW));
    for (let at = 0; at < log.length; at += size) digester.write(log.slice(at, at + size));
    expect(digester.end()).toEqual(whole);
  });
  fc.assert(property, { seed: 5, numRuns: 10 });
});
