import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MINUTE, toIso } from '@/lib/text/time';
import { digestLog, isOngoing } from './digest';
import { parseEntries } from './entries';
import { fatalLine } from './fatal-line';

const NOW = Date.parse('2026-01-02T12:00:00Z');
const SEEDED = { seed: 5, numRuns: 200 };
const at = (minutesAgo, line) => `${toIso(NOW - minutesAgo * MINUTE)} ${line}`;
const zap = (msg, fields = {}) => JSON.stringify({ level: 'error', msg, ...fields });
const digest = (lines, before) => digestLog(lines.join('\n'), toIso(NOW), before);

test.for([
  'unexpected HTTP %d',
  'request failed: StatusCode: %d, RequestID: 1',
  'the server responded with status code %d.',
  'got {"code":%d}',
  'googleapi: Error %d: try again',
  'hook failed: exit status %d',
])('keeps two codes apart in "%s"', (format) => {
  const lines = [403, 503, 403].map((code, index) => at(9 - index, zap(format.replace('%d', code))));
  expect(digest(lines).signatures.map(({ count }) => count)).toEqual([2, 1]);
});

test.for(['timed out after %dms', 'failed with %d.5s left', 'attempt %d failed', 'dial 192.0.2.1:%d'])(
  'takes no other number for a code in "%s"',
  (format) => {
    const lines = [403, 503].map((code, index) => at(9 - index, zap(format.replace('%d', code))));
    expect(digest(lines).signatures).toHaveLength(1);
  },
);

test('folds repeats that differ only in numbers and in the resource that they name', () => {
  const failing = (name, port) =>
    zap('Reconciler error', { namespace: 'shop', name, error: `"${name}": dial 192.0.2.1:${port}` });
  const { signatures } = digest([at(9, failing('a', 1)), at(5, failing('b', 22)), at(1, failing('a', 333))]);
  expect(signatures).toMatchObject([
    {
      count: 3,
      first: toIso(NOW - 9 * MINUTE),
      last: toIso(NOW - MINUTE),
      resources: [
        { name: 'shop/a', count: 2 },
        { name: 'shop/b', count: 1 },
      ],
    },
  ]);
});

test('a read that brings no new line changes only the time of the digest', () => {
  const log = '2026-01-01T00:00:01.000000000Z E0101 00:00:01.000000 1 main.go:1] It broke.\n';
  const before = digestLog(log, '2026-01-01T00:00:02Z');
  expect(before.signatures).toHaveLength(1);
  for (const again of ['', log])
    expect(digestLog(again, '2026-01-01T00:00:09Z', before)).toEqual({ ...before, readAt: '2026-01-01T00:00:09Z' });
});

test('a flood of one-off errors does not push out the one that persists', () => {
  const word = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const flood = Array.from({ length: 500 }, (_, index) => at(1, zap(`odd ${word(index)}`)));
  const { signatures } = digest([...[9, 8, 7].map((ago) => at(ago, zap('steady'))), ...flood]);
  expect(signatures.length).toBeLessThan(100);
  expect(signatures.map(({ message }) => message)).toContain('steady');
});

test('keeps no credential, not even the lines of a private key', () => {
  const key = ['-----BEGIN PRIVATE KEY-----', 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', '-----END PRIVATE KEY-----'];
  const kept = JSON.stringify(
    digest([zap('login failed', { error: 'password=hunter2' }), ...key].map((line) => at(1, line))),
  );
  expect(kept).not.toMatch(/hunter2|MIIEvQ/);
});

test.each([
  ['every minute, until now', [3, 2, 1], true],
  ['every minute, until ten minutes ago', [12, 11, 10], false],
  ['backing off, so that ten minutes of silence are its rhythm', [22, 18, 10], true],
])('an error that came %s', (_, times, expected) => {
  const folded = digest(times.map((ago) => at(ago, zap('boom'))));
  expect(isOngoing(folded.signatures[0], folded)).toBe(expected);
});

test.each([
  [
    'a missing kind, before the cache gave up',
    ['no matches for kind "A" in version "a.io/v1"', 'failed to wait for a caches to sync'],
    0,
  ],
  [
    'the refused renewal, before the lost election',
    ['Failed to update lock: etcdserver: request timed out', 'leader election lost'],
    0,
  ],
  ['the last error, where it gives its own reason', ['metrics: no such host', 'open store: disk full'], 1],
  [
    'the error before the noise of shutting down',
    ['open store: disk full', 'error received after stop sequence was engaged'],
    0,
  ],
])('what ended a run is %s', (_, messages, index) => {
  expect(fatalLine(digest(messages.map((message) => at(1, zap(message))))).line.message).toBe(messages[index]);
});

describe('whatever is in the log', () => {
  const SAMPLES = [
    zap('Reconciler error', { namespace: 'shop', name: 'db', error: 'no "x" é' }),
    'E0102 10:00:00.000000       1 c.go:1] "failed" err="a \\"b\\"" obj={"name":"x"}',
    '2026-01-02T10:00:00Z\tERROR\tsetup\tfailed\t{"error": "boom"}',
    'time="2026-01-02T10:00:00Z" level=error msg="sync failed"',
    '2026-01-02 10:00:00 ERROR [main] Operator:12 - failed',
    'Caused by: java.io.IOException: disk full',
    '\tat io.example.Main.run(Main.java:1)',
    'panic: nil map',
  ];
  const line = fc.constantFrom(...SAMPLES);

  test('lines cut at any byte, among invalid UTF-8, leave the next line readable', () => {
    const cut = fc
      .tuple(line, fc.nat(150), fc.nat(150))
      .map(([text, from, to]) => Buffer.from(at(5, text)).subarray(from % 2 ? from : 0, to));
    const property = fc.property(fc.array(fc.oneof(cut, fc.uint8Array().map(Buffer.from))), (pieces) => {
      const { signatures } = digest([...pieces.map(String), at(1, zap('still here'))]);
      expect(signatures[0]).toMatchObject({ message: 'still here', count: 1 });
    });
    fc.assert(property, SEEDED);
  });

  test('any JSON, and any time, is digested into plain data', () => {
    const fields = fc.dictionary(
      fc.constantFrom('level', 'ts', 'time', 'msg', 'error', 'name', 'namespace'),
      fc.jsonValue(),
    );
    const stamp = fc.stringMatching(/^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ )?$/);
    const property = fc.property(stamp, fields, (prefix, record) => {
      const folded = digest([prefix + JSON.stringify({ level: 'error', ...record })]);
      expect(JSON.parse(JSON.stringify(folded))).toEqual(folded);
    });
    fc.assert(property, SEEDED);
  });

  test('reading in two overlapping parts counts what reading at once does', () => {
    const property = fc.property(
      fc.array(fc.constantFrom(...SAMPLES.slice(0, 5)), { minLength: 1 }),
      fc.nat(),
      fc.nat(),
      (texts, a, b) => {
        const lines = texts.map((text, index) => at(texts.length - index, text));
        const [from, to] = [a % lines.length, b % lines.length].sort((x, y) => x - y);
        expect(digest(lines.slice(from), digest(lines.slice(0, to)))).toEqual(digest(lines));
      },
    );
    fc.assert(property, SEEDED);
  });

  // Work is linear because each line is read once, and only a bounded head of it reaches any pattern.
  test.each([...SAMPLES, '"', '\\', 'a.', 'a=', ' ', '{"a":', 'token', 'lookup a', '0'])(
    'of a 1 MB line of %j, only the head is read',
    (unit) => {
      const ofLength = (length) => `level=error msg=${unit.repeat(Math.ceil(length / unit.length))}`;
      const folded = digest([ofLength(2 ** 20)]);
      expect(folded).toEqual(digest([ofLength(2 ** 13)]));
      expect(JSON.stringify(folded).length).toBeLessThan(10_000);
      expect(digest([unit.repeat(2 ** 20 / unit.length)]).entries).toBeLessThanOrEqual(1);
    },
  );

  test('each line is taken once, and an entry is given up before the next but one is read', () => {
    let taken = 0;
    function* endless() {
      for (;;) yield SAMPLES[taken++ % 5];
    }
    let given = 0;
    for (const _ of parseEntries(endless(), NOW)) if (++given === 1000) break;
    expect(taken).toBe(1001);
  });
});

test('lines that are counted without being parsed change nothing in a digest', () => {
  const texts = [
    'Reconciled',
    'attempting to acquire leader lease shop/lock...',
    'successfully acquired lease shop/lock',
    'Pausing operations in favour of a peer',
    'Resuming operations after the pause',
    'failed calling webhook "a.example.com"',
    'pods is forbidden',
    'Observed a panic',
  ];
  const text = fc.oneof({ arbitrary: fc.constant(texts[0]), weight: 4 }, fc.constantFrom(...texts));
  const line = fc.oneof(
    { arbitrary: text.map((msg) => JSON.stringify({ level: 'info', msg })), weight: 4 },
    { arbitrary: text.map((msg) => `I0102 11:00:00.000000 1 main.go:1] ${msg}`), weight: 4 },
    fc.constantFrom(zap('Reconciler error'), '\tmain.go:12', 'caused by: timeout', 'Error: it broke'),
  );
  const property = fc.property(fc.array(line, { maxLength: 40, size: 'max' }), (lines) => {
    // The same times with an offset, which the shortcut does not take.
    const [quick, whole] = ['Z ', '+00:00 '].map((zone) =>
      digest(lines.map((each, index) => at(50 - index, each).replace('Z ', zone))),
    );
    expect({ ...quick, cursor: '', tail: [] }).toEqual({ ...whole, cursor: '', tail: [] });
  });
  fc.assert(property, SEEDED);
});
