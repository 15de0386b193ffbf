import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactObject } from './object';
import { MASK, maskArguments, maskSetting, maskText } from './text';

const SEEDED = { seed: 6, numRuns: 200 };

const HIDING_PLACES = [
  (secret) => `password=${secret}`,
  (secret) => `DB_PASSWORD: ${secret}`,
  (secret) => `{"apiKey":"${secret}"}`,
  (secret) => `"{\\"client_secret\\":\\"${secret}\\"}"`,
  (secret) => `--token='${secret} and more'`,
  (secret) => `https://example.com/hook?access_token=${secret}&page=2`,
  (secret) => `postgres://app:${secret}@db.example.com/shop`,
  (secret) => `Authorization: Bearer ${secret}`,
  (secret) => `Authorization: Basic ${secret}==`,
  (secret) => `eyJhbGciOiJSUzI1NiJ9.${secret}.c2ln`,
  (secret) => `ghp_${secret}`,
  (secret) => `-----BEGIN EC PRIVATE KEY-----\n${secret}\n-----END EC PRIVATE KEY-----`,
  (secret) => `-----BEGIN PRIVATE KEY-----\n${secret}`,
];

test('a credential is masked wherever it stands, and masking twice changes nothing', () => {
  const secret = fc.stringMatching(/^Zq7[A-Za-z\d]{16,40}$/);
  const words = fc.stringMatching(/^([a-z]{1,8} ){0,4}$/);
  const property = fc.property(
    fc.constantFrom(...HIDING_PLACES),
    secret,
    words,
    words,
    (hide, value, before, after) => {
      const masked = maskText(`${before}${hide(value)} ${after}`);
      expect(masked).not.toContain(value);
      expect(masked.startsWith(before)).toBe(true);
      expect(maskText(masked)).toBe(masked);
    },
  );
  fc.assert(property, SEEDED);
});

test.each([
  'secret "db-password" not found',
  'failed to get token: Unauthorized',
  'secretName: webhook-cert',
  'tokenFile=/var/run/secrets/token',
  'error using catalogsource olm/vault-secrets: failed to list bundles',
  'error retrieving resource lock external-secrets/external-secrets-controller: leases.coordination.k8s.io "a" is forbidden',
  'exceeded quota: secrets-budget, requested: secrets=1, used: secrets=4, limited: secrets=4',
  'lookup sealed-secrets.ops.svc: no such host',
  'failed to list *v1.Secret: secrets is forbidden',
  'Post "https://external-secrets-webhook.external-secrets.svc:443/validate?timeout=5s": EOF',
  'Back-off pulling image "ghcr.io/example/external-secrets:v0.9.1"',
  'unable to retrieve the complete list of server APIs: external-secrets.io/v1beta1: stale',
])('leaves what a diagnosis needs: %s', (text) => {
  expect(maskText(text)).toBe(text);
});

test('a setting is masked by its name, unless that only points at a credential', () => {
  const names = ['AWS_SECRET_ACCESS_KEY', 'SENTRY_DSN', 'TLS_SECRET_NAME', 'WATCH_NAMESPACE'];
  expect(names.map((name) => maskSetting(name, 'value'))).toEqual([MASK, MASK, 'value', 'value']);
});

test('a flag is masked with its value in the same word or the next', () => {
  expect(maskArguments(['--password', 'a', '--api-key=b', '--use-token=true', '--port', '80'])).toEqual([
    '--password',
    MASK,
    `--api-key=${MASK}`,
    '--use-token=true',
    '--port',
    '80',
  ]);
});

test("an object loses a Secret's data, its own copy, and credentials at any depth", () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"a":"c2VjcmV0"}}', team: 'shop' };
  expect(redactObject({ kind: 'Secret', metadata: { annotations }, data: { a: 'c2VjcmV0' } })).toEqual({
    kind: 'Secret',
    metadata: { annotations: { team: 'shop' } },
    data: { a: MASK },
  });
  const spec = (value) => ({ users: [{ password: value }], env: [{ name: 'API_TOKEN', value }], tlsSecret: 'cert' });
  expect(redactObject({ spec: spec('hunter2') })).toEqual({ spec: spec(MASK) });
});

test('any object can be redacted, and is not changed by it', () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (object) => {
    const before = JSON.stringify(object);
    expect(redactObject(redactObject(object))).toEqual(redactObject(object));
    expect(JSON.stringify(object)).toBe(before);
  });
  fc.assert(property, SEEDED);
});
