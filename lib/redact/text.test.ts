import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskBlocks } from './blocks';
import { LEAKS } from './leaks.cases';
import { ORDINARY } from './ordinary.cases';
import { MASK, maskArguments, maskSetting, maskText } from './text';

const SEEDED = { seed: 6, numRuns: 2000 };
const VALUES = ['Zq7x81LmT0pw4Kd9', 'planted-4f9a7c1e', 'hunter2x9'];
const leaks = LEAKS.map((leak) => [leak].flat());

/** The ways in which a text reaches a log. */
const WRAPPERS = [
  (text) => text,
  (text) => `2030-01-31T09:00:00Z E0131 09:00:00.000000 1 main.go:7] sync: ${text}`,
  (text) => JSON.stringify({ level: 'error', msg: text, controller: 'shop' }),
  (text) => JSON.stringify(JSON.stringify({ msg: text })),
];

test.each(leaks)('masks %j', (template, stays = '') => {
  for (const value of VALUES) {
    const text = template.replaceAll('§', value);
    expect(maskText(text)).toContain(stays);
    for (const wrap of WRAPPERS) {
      const masked = maskText(wrap(text));
      expect(masked).not.toContain(value.slice(-6));
      expect(maskText(masked)).toBe(masked);
    }
  }
});

test.each(ORDINARY)('leaves %j', (text) => {
  for (const wrap of WRAPPERS) expect(maskText(wrap(text))).toBe(wrap(text));
});

test.each(['password: §', 'login with password: § failed', '--password §', 'DB_PASS=§', 'app:§@tcp(db)/shop'])(
  'masks a password that is a plain word or a number in %j',
  (template) => {
    for (const value of ['swordfish', '123456'])
      expect(maskText(template.replace('§', value))).toBe(template.replace('§', MASK));
  },
);

test.each([
  '{{ } {db shop} <nil> map[pin:[§]] map[] }',
  '&Secret{Data:map[string][]byte{pin: [§],},Type:Opaque,}',
  '{Data:map[pin:[§]] Type:Opaque}',
])('masks the bytes that Go prints in %j', (template) => {
  expect(maskText(template.replace('§', '104 117 110 116'))).toBe(template.replace('§', MASK));
  expect(maskText(`${template} []uint8{0x68, 0x75}`)).toContain(`[]uint8{${MASK}}`);
});

test("masks a value on a later line of a log, and keeps each line's time", () => {
  const log = (value) =>
    ['applying', 'data:', `  pin: ${value}`, 'kind: Secret', 'password: |', `  ${value}`, 'done'].map(
      (line) => `2030-01-31T09:00:00.123456789Z ${line}`,
    );
  expect(maskBlocks(log('aHVudGVyMg=='))).toEqual(log(MASK));
});

describe('on any text', () => {
  const pieces = [...leaks.map(([text]) => text), ...ORDINARY].flatMap((text) => text.split(/(?<=[ :={["])/));
  const anyText = fc
    .array(fc.constantFrom(...new Set(pieces), MASK, '\n', '\\', '"'), { maxLength: 12 })
    .map((parts) => parts.join('').replaceAll('§', VALUES[0]));

  test('masking twice changes nothing', () => {
    const property = fc.property(anyText, (text) => {
      expect(maskText(maskText(text))).toBe(maskText(text));
    });
    fc.assert(property, SEEDED);
  });

  // Repeats are the worst case for a pattern that backtracks: one that is not linear makes this test slow, or time out.
  test('a credential is found before 200 KB of one repeated piece', () => {
    const property = fc.property(
      anyText.filter((text) => text !== ''),
      (piece) => {
        const masked = maskText(`DB_PASS="${VALUES[2]}" ${piece.slice(0, 24).repeat(200_000).slice(0, 200_000)}`);
        expect(masked.slice(0, 20)).toBe(`DB_PASS="${MASK}"`);
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 25 });
  });
});

test('a credential is masked whatever its letters and the words around it', () => {
  const secret = fc.stringMatching(/^Zq7X1[A-Za-z\d]{16,40}$/);
  const words = fc.stringMatching(/^([a-z]{1,8} ){0,4}$/);
  const property = fc.property(fc.constantFrom(...leaks), secret, words, ([template], value, before) => {
    const masked = maskText(before + template.replaceAll('§', value));
    expect(masked).not.toContain(value);
    expect(masked.startsWith(before)).toBe(true);
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});

test.each([
  'AWS_SECRET_ACCESS_KEY',
  'SENTRY_DSN',
  'DB_PASS',
  'REDIS_AUTH',
  'clientSecret',
  'secret',
  'example.com/token',
])('the setting %s is masked', (name) => expect(maskSetting(name, 'value')).toBe(MASK));

test.each([
  ['TLS_SECRET_NAME', 'value'],
  ['WATCH_NAMESPACE', 'value'],
  ['TLS_KEY', '/etc/tls/tls.key'],
  ['DB_PASSWORD', '$(OTHER)'],
  ['TOKEN_TTL', '5m'],
  ['cert-manager.io/inject-ca-from-secret', 'shop/ca'],
  ['webhook-secret', 'shop-webhook-cert'],
])('the setting %s=%s stays', (name, value) => expect(maskSetting(name, value)).toBe(value));

test('a flag is masked with its value in the same word or the next', () => {
  const words = (value) => [
    'mysql',
    `-p${value}`,
    '--password',
    value,
    `--api-key=${value}`,
    '--use-token=true',
    '--port',
    '80',
  ];
  expect(maskArguments(words('a'))).toEqual(words(MASK));
});
