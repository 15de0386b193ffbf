import { fires, quiet } from '@/lib/testing';
import { reports } from '@/lib/testing/resources';

const CODE = 'reconcile/object-missing';
const NO_SECRET = 'cannot read credentials: secrets "db-login" not found';

export default [
  fires(CODE, 'a Secret', reports(NO_SECRET), {
    confidence: 'confirmed',
    object: { kind: 'Secret', namespace: 'widgets', name: 'db-login' },
    fix: /^Create the Secret in widgets, or correct the reference to it in Widget widgets\/first/,
  }),
  fires(
    CODE,
    'a ConfigMap with a near name',
    (f) => {
      f.add('v1/ConfigMap', 'widgets', 'db-settings');
      reports('configmaps "db-setings" not found')(f);
    },
    { summary: /ConfigMap widgets\/db-settings exists/ },
  ),
  quiet(
    CODE,
    'a Secret that exists',
    (f) => {
      f.add('v1/Secret', 'widgets', 'db-login');
      reports(NO_SECRET)(f);
    },
    ['reconcile/resource-failing'],
  ),
  quiet(
    CODE,
    'Secrets cannot be read',
    (f) => {
      f.unread.Secret = 'forbidden';
      reports(NO_SECRET)(f);
    },
    ['reconcile/resource-failing'],
  ),
  quiet(CODE, 'a role in a database', reports('pq: role "app" does not exist'), ['reconcile/resource-failing']),
  quiet(CODE, 'a part that the operator makes itself', reports('statefulsets.apps "first-db" not found'), [
    'reconcile/resource-failing',
  ]),
];
