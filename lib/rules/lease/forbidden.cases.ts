import { fires, quiet } from '@/lib/testing';
import { leaseRefusal } from '@/lib/testing/leases';

export default [
  fires(
    'lease/forbidden',
    'no rule for leases',
    (f) => {
      f.role.rules.pop();
      f.remove(f.lease);
      f.log(leaseRefusal('widget-operator', 'widgets'), { times: 5 });
    },
    { severity: 'critical', fix: /"verbs":\["get","create","update"\].*-n widgets create rolebinding/s },
  ),
  fires(
    'lease/forbidden',
    'a platform that protects the namespace',
    (f) =>
      f.log(leaseRefusal('widget-operator', 'widgets', ': platform authz: the namespace is managed'), { times: 5 }),
    { fix: /No RBAC rule can allow this/ },
  ),
  quiet('lease/forbidden', 'the rule has been added since', (f) =>
    f.log(leaseRefusal('widget-operator', 'widgets'), { times: 5 }),
  ),
];
