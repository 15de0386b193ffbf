import { expect, test } from 'vitest';
import { meaningOf } from './meanings';
import { readingOf } from './readings';

const USER = 'is forbidden: User "system:serviceaccount:ops:bot"';

test.each([
  [
    'failed calling webhook "a.io": failed to call webhook: Post "https://hook.ops.svc:443/v?timeout=10s": EOF',
    { type: 'webhook', name: 'a.io', service: { namespace: 'ops', name: 'hook' }, cause: 'EOF' },
  ],
  [
    'conversion webhook for a.io/v1, Kind=A failed: Post "https://hook.ops.svc:443/convert": EOF',
    { type: 'webhook', name: undefined },
  ],
  [
    'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery',
    { type: 'api', groupVersions: ['metrics.k8s.io/v1beta1'] },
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
  ['no matches for kind "Db" in version "a.io/v1"', { type: 'missing-kind', kind: 'Db', group: 'a.io', version: 'v1' }],
  ['the server could not find the requested resource (get dbs.a.io)', { type: 'missing-kind', plural: 'dbs' }],
  ['dial tcp: lookup db.shop.svc on 192.0.2.53:53: no such host', { type: 'unresolved', host: 'db.shop.svc' }],
  ['sync "shop" failed: constraints not satisfiable: a is mandatory', { type: 'resolution', namespace: 'shop' }],
  ['error retrieving resource lock ops/lock: EOF', { type: 'lock-error' }],
  ['error initially creating leader election record: EOF', { type: 'lock-error' }],
  ['Failed to update lock: EOF', { type: 'lock-error' }],
  ['Error retrieving lease lock ops/lock: EOF', { type: 'lock-error' }],
  ['Error initially creating lease lock ops/lock: EOF', { type: 'lock-error' }],
  ['Failed to update lease ops/lock: EOF', { type: 'lock-error' }],
  ['Failed to update lock optimistically: EOF, falling back to slow path', { type: 'routine' }],
  ['failed to renew lease ops/lock: timed out', { type: 'election-lost' }],
  ['Leader election lost!', { type: 'election-lost' }],
  ['Stopped leading for identity: a. Exiting.', { type: 'election-lost' }],
  ['http: TLS handshake error from 192.0.2.7:1: EOF', { type: 'routine' }],
  ['http: TLS handshake error from 192.0.2.7:1: remote error: tls: bad certificate', { type: 'certificate-refused' }],
])('%s', (text, meaning) => {
  expect(meaningOf(text)).toMatchObject(meaning);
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
])('%s is put in our own words', (text, why) => {
  expect(readingOf(text).why).toMatch(why);
});

test('an error that is not known is given no meaning and no reading', () => {
  expect([meaningOf, readingOf].map((read) => read('shard map is inconsistent'))).toEqual([undefined, undefined]);
});
