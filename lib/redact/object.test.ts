import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactObject } from './object';
import { MASK } from './text';

test("an object loses a Secret's data, and its own copy", () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"a":"c2VjcmV0"}}', team: 'shop' };
  expect(redactObject({ kind: 'Secret', metadata: { annotations }, data: { a: 'c2VjcmV0' } })).toEqual({
    kind: 'Secret',
    metadata: { annotations: { team: 'shop' } },
    data: { a: MASK },
  });
});

const SPECS = [
  (value) => ({ clientSecret: value, webhookSecret: value, secret: value, slackSecret: value }),
  (value) => ({ users: [{ name: 'app', password: value }] }),
  (value) => ({ tokens: [value, { name: 'ci', value }] }),
  (value) => ({ credentials: { admin: value, replicas: { first: [value] }, secretName: 'db' } }),
  (value) => ({ secret: { name: 'db', value } }),
  (value) => ({ env: [{ name: 'clientSecret', value }], headers: [{ key: 'Authorization', values: [value] }] }),
  (value) => ({ extraArgs: ['--password', value, '--port', 80] }),
  (value) => ({
    manifests: [{ kind: 'Secret', metadata: { name: 'db' }, data: { a: value }, stringData: { b: value } }],
  }),
  (value) => ({ secretTemplate: { data: { name: value } }, template: { type: 'Opaque', data: { a: value } } }),
  (value) => ({ manifest: `data:\n  a: ${value}\nkind: Secret\n`, url: `postgres://app:${value}@db/shop` }),
];

test.each(SPECS.map((spec) => [JSON.stringify(spec('…')), spec]))('masks %s', (_, spec) => {
  for (const value of ['swordfish', 'planted-4f9a7c1e', 123456])
    expect(redactObject({ spec: spec(value) })).toEqual({ spec: spec(MASK) });
});

test.each([
  { secretName: 'db2024x', existingSecret: 'db2024x', tlsSecret: 'cert', passwordSecret: 'db-password' },
  { secret: 'orders-credentials', secrets: ['db', 'cache'], imagePullSecrets: [{ name: 'registry' }] },
  { env: [{ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }] },
  {
    password: { name: 'db', key: 'password' },
    credentials: { source: 'Secret', secretRef: { name: 'db', key: 'a1b2c3' } },
  },
  { volumes: [{ secret: { secretName: 'db', defaultMode: 420, items: [{ key: '.dockerconfigjson', path: 'a' }] } }] },
  { serviceAccountToken: { expirationSeconds: 3607, path: 'token' }, automountServiceAccountToken: false },
  { data: [{ secretKey: 'admin', remoteRef: { key: 'prod/db' } }], topologyKey: 'kubernetes.io/hostname' },
  { privateKey: { algorithm: 'RSA', encoding: 'PKCS8', size: 2048, rotationPolicy: 'Always' } },
  { hard: { secrets: '10' }, manifests: [{ kind: 'ConfigMap', data: { mode: 'fast' } }] },
  {
    openAPIV3Schema: { properties: { password: { type: 'string', pattern: '^.+$' }, stringData: { type: 'object' } } },
  },
])('leaves %j', (spec) => {
  expect(redactObject({ spec })).toEqual({ spec });
});

test('any object can be redacted, is not changed by it, and is the same when redacted again', () => {
  const key = fc.constantFrom(
    'name',
    'value',
    'key',
    'kind',
    'data',
    'password',
    'tokens',
    'secret',
    'args',
    '__proto__',
  );
  const leaf = fc.oneof(fc.constantFrom('Secret', 'password', '--token', 'hunter2'), fc.jsonValue({ maxDepth: 0 }));
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    value: fc.oneof({ maxDepth: 3 }, leaf, tie('object'), fc.array(tie('value'), { maxLength: 3 })),
  }));
  const property = fc.property(object, (each) => {
    const before = JSON.stringify(each);
    expect(redactObject(redactObject(each))).toEqual(redactObject(each));
    expect(JSON.stringify(each)).toBe(before);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});
