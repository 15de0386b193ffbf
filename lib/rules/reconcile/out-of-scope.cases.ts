import { fires, quiet } from '@/lib/testing';
import { blankIn, both } from '@/lib/testing/resources';

const CODE = 'reconcile/out-of-scope';
const watching = (value) => both((f) => f.container.env.push({ name: 'WATCH_NAMESPACE', value }), blankIn('shop'));

export default [
  fires(CODE, 'by a variable', watching('widgets'), {
    summary: /watches only widgets/,
    fix: /WATCH_NAMESPACE=widgets,shop/,
  }),
  fires(
    CODE,
    "by OLM's target namespaces",
    (f) => {
      f.deployment.spec.template.metadata.annotations['olm.targetNamespaces'] = 'widgets';
      blankIn('shop')(f);
    },
    { fix: /OperatorGroup/ },
  ),
  fires(
    CODE,
    'by its RBAC',
    (f) => {
      Object.assign(f.binding, { kind: 'RoleBinding' }).metadata.namespace = 'widgets';
      blankIn('shop')(f);
    },
    { summary: /going by its RBAC/ },
  ),
  fires(
    CODE,
    'a watch that RBAC would refuse is not switched on',
    (f) => {
      Object.assign(f.binding, { kind: 'RoleBinding' }).metadata.namespace = 'widgets';
      watching('widgets')(f);
    },
    { fix: /give it its RBAC there.*\n.* edit deployment\/widget-operator$/ },
  ),
  quiet(CODE, 'a namespace that is listed', watching('widgets,shop'), ['reconcile/untouched']),
  quiet(CODE, 'an empty list, which means all', watching(''), ['reconcile/untouched']),
];
