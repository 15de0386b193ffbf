import { fires, quiet } from '@/lib/testing';
import { leaseRefusal } from '@/lib/testing/leases';

const RBAC = 'rbac.authorization.k8s.io/v1';

/** Two operators may use Leases in their own namespace only, and this many of them elect in another. */
const electIn = (namespace, refused) => (f) => {
  for (const [index, { deployment, pod, role, lease }] of [f, f.operator('gadget', 'widgets')].entries()) {
    const { name } = deployment.metadata;
    f.add(`${RBAC}/Role`, 'widgets', `${name}-election`, { rules: [role.rules.pop()] });
    f.add(`${RBAC}/RoleBinding`, 'widgets', `${name}-election`, {
      roleRef: { kind: 'Role', name: `${name}-election` },
      subjects: [{ kind: 'ServiceAccount', namespace: 'widgets', name }],
    });
    if (index >= refused) continue;
    f.remove(lease);
    f.log(leaseRefusal(name, namespace), { pod, times: 5 });
  }
};

export default [
  fires('lease/roles-misplaced', 'two workloads elect in kube-system', electIn('kube-system', 2), {
    severity: 'critical',
    causedBy: [],
    summary: /elect their leaders in kube-system, and their Roles for Leases are in widgets/,
    fix: /"verbs":\["get","create","update"\].*-n kube-system create rolebinding .*--serviceaccount=widgets:gadget-operator/s,
  }),
  fires('lease/forbidden', 'beneath the misplaced Roles', electIn('kube-system', 2), {
    causedBy: ['lease/roles-misplaced'],
  }),
  quiet('lease/roles-misplaced', 'only one workload is refused', electIn('kube-system', 1), ['lease/forbidden']),
];
