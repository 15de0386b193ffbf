import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decidingCause, hintFor, isRoutine, parseError } from './parse';

const USER = 'is forbidden: User "system:serviceaccount:ops:bot"';
const missing = (type, name, namespace) => ({
  reason: 'not-found',
  target: { type, name, ...(namespace && { namespace }) },
});

const ERRORS = [
  [
    'failed calling webhook "a.io": failed to call webhook: Post "https://hook.ops.svc:443/v?timeout=10s": EOF',
    { type: 'call', webhook: 'a.io', service: { namespace: 'ops', name: 'hook' } },
  ],
  [
    'conversion webhook for a.io/v1, Kind=A failed: Post "https://hook.ops.svc:443/convert": EOF',
    { type: 'call', converts: { group: 'a.io', kind: 'A' } },
  ],
  [
    'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery',
    { type: 'discovery', groupVersions: ['metrics.k8s.io/v1beta1'] },
  ],
  [
    `pods \\"a\\" ${USER} cannot get resource \\"pods/log\\" in API group \\"\\" in the namespace \\"shop\\"`,
    { verb: 'get', resource: 'pods/log', group: '', namespace: 'shop', name: 'a' },
  ],
  [
    `dbs.a.io ${USER} cannot list dbs.a.io at the cluster scope`,
    { verb: 'list', resource: 'dbs', group: 'a.io', namespace: undefined },
  ],
  [`configmaps ${USER} cannot create configmaps in the namespace "shop"`, { resource: 'configmaps', group: '' }],
  ['no matches for kind "Db" in version "a.io/v1"', { type: 'no-kind', kind: 'Db', group: 'a.io', version: 'v1' }],
  ['the server could not find the requested resource (get dbs.a.io)', { type: 'no-kind', plural: 'dbs' }],
  ['dial tcp: lookup db.shop.svc on 192.0.2.53:53: no such host', { reason: 'no-such-host', host: 'db.shop.svc' }],
  ['dial tcp 192.0.2.7:5432: connect: connection refused', { reason: 'refused', host: '192.0.2.7', port: 5432 }],
  [
    'WebIdentityErr: failed to retrieve credentials: dial tcp: lookup sts.example.com: i/o timeout',
    { reason: 'dns-unreachable' },
  ],
  ['secrets "db" not found', missing('secrets', 'db')],
  ['Issuer.cert-manager.io "own" not found', missing('Issuer.cert-manager.io', 'own')],
  [
    'failed to get secret: shop/orders-credentials not found',
    missing(expect.stringMatching(/secret$/), 'orders-credentials', 'shop'),
  ],
  [
    'pods "a" is forbidden: exceeded quota: compute, requested: cpu=1, used: cpu=4, limited: cpu=4',
    { type: 'quota', name: 'compute' },
  ],
  ['admission webhook "a.io" denied the request: field is deprecated', { type: 'denied', webhook: 'a.io' }],
  [
    'x509: certificate is valid for a.svc, b.svc, not c.svc',
    { reason: 'wrong-name', names: ['a.svc', 'b.svc'], host: 'c.svc' },
  ],
  ['open /data/wal/0001: no space left on device', { type: 'fs', path: '/data/wal/0001' }],
  ['sync "shop" failed: constraints not satisfiable: a is mandatory', { type: 'resolution', namespace: 'shop' }],
];

test.each(ERRORS)('%s', (text, cause) => {
  expect(decidingCause(parseError(text))).toMatchObject(cause);
});

test.each([
  ['error retrieving resource lock ops/lock: EOF', 'lease-error'],
  ['error initially creating leader election record: EOF', 'lease-error'],
  ['Failed to update lock: EOF', 'lease-error'],
  ['Error retrieving lease lock ops/lock: EOF', 'lease-error'],
  ['Error initially creating lease lock ops/lock: EOF', 'lease-error'],
  ['Failed to update lease ops/lock: EOF', 'lease-error'],
  ['failed to renew lease ops/lock: timed out', 'election-lost'],
  ['Leader election lost!', 'election-lost'],
  ['Stopped leading for identity: a. Exiting.', 'election-lost'],
  ['http: TLS handshake error from 192.0.2.7:1: remote error: tls: bad certificate', 'client-refuses-certificate'],
])('%s has the outer cause %s', (text, reason) => {
  expect(parseError(text)[0].reason).toBe(reason);
});

test.each([
  ['Failed to update lock optimistically: EOF, falling back to slow path', true],
  ['http: TLS handshake error from 192.0.2.7:1: EOF', true],
  ['Operation cannot be fulfilled on dbs.a.io "main": the object has been modified; please apply your changes', true],
  ['admission webhook "a.io" denied the request: field is deprecated', false],
  ['unable to create new content in namespace shop because it is being terminated', false],
])('whether %s is routine goes by its cause, and not by its words', (text, expected) => {
  expect(isRoutine(parseError(text))).toBe(expected);
});

test.each([
  ['Observed a panic: index out of range', /bug in the operator/],
  ['failed to wait for db caches to sync: timed out', /cannot list one of the kinds/],
  ['Failed to watch *v1.Db: dial tcp 192.0.2.1:443: i/o timeout', /cannot reach an address/],
  ['Failed to watch *v1.Db: unknown', /cannot keep up/],
  ['WATCH_NAMESPACE must be set', /variable/],
  ['open /tmp/k8s-webhook-server/serving-certs/tls.crt: no such file or directory', /certificate is not mounted/],
  ['pods "a" is forbidden: exceeded quota: budget', /ResourceQuota/],
  ['exec /manager: exec format error', /architecture/],
])('%s has a hint', (text, why) => {
  expect(hintFor(text).why).toMatch(why);
});

test('an error that is not known has no hint', () => {
  expect(parseError('shard map is inconsistent')).toMatchObject([{ reason: 'unknown' }]);
  expect(hintFor('shard map is inconsistent')).toBeUndefined();
});

test('no wrapping changes the deciding cause, even one that is clipped', () => {
  const wrapper = fc.constantFrom(
    'Reconciler error',
    'failed to reconcile',
    'could not do it',
    'step 3',
    'x'.repeat(900),
  );
  fc.assert(
    fc.property(fc.array(wrapper, { maxLength: 8 }), fc.constantFrom(...ERRORS), (wrappers, [text, cause]) => {
      expect(decidingCause(parseError([...wrappers, text].join(': ')))).toMatchObject(cause);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('any text has at least one cause', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.tuple(fc.constantFrom(...ERRORS), fc.nat(120), fc.nat(120)).map(([[text], from, to]) => text.slice(from, to)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => parseError(pieces.join(': ')).length > 0),
    { seed: 1, numRuns: 500 },
  );
});
