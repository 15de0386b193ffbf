import { fires, quiet } from '@/lib/testing';
import { both, reports } from '@/lib/testing/resources';

const CODE = 'reconcile/key-missing';
const withKeys = (data) =>
  both(
    (f) => f.add('v1/Secret', 'widgets', 'db-login', { data }),
    reports('key "username" not found in secret "db-login"'),
  );

export default [
  fires(CODE, 'a Secret with other keys', withKeys({ user: 'eA==' }), {
    object: { kind: 'Secret', name: 'db-login' },
    summary: /has no key username.* It has user\./,
    fix: /^Add the key username/,
  }),
  quiet(CODE, 'the key is there', withKeys({ username: 'eA==' }), ['reconcile/resource-failing']),
];
