import { refTo, scenario } from '@/e2e/lab';
import { logrus } from './_kit';

export default scenario({
  title: 'On OpenShift an operator may not own what it creates, for want of a right to finalizers',
  source: 'https://github.com/FairwindsOps/rbac-manager/issues/180',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rbac-manager',
      image: 'quay.io/reactiveops/rbac-manager:v0.9.4',
      crd: { group: 'rbacmanager.reactiveops.io', kind: 'RBACDefinition', scope: 'Cluster', versions: ['v1beta1'] },
      lock: [],
      rules: [
        { apiGroups: ['rbac.authorization.k8s.io', 'authorization.k8s.io'], resources: ['*'], verbs: ['*'] },
        { apiGroups: [''], resources: ['serviceaccounts', 'namespaces'], verbs: ['*'] },
        // The reporter's first try, which did not help.
        { apiGroups: ['*'], resources: ['deployments/finalizers', 'pods/finalizers'], verbs: ['*'] },
      ],
    });
    const roleBindings = [{ namespace: await lab.namespace('rbac-web'), clusterRole: 'edit' }];
    const rbacBindings = [{ name: 'some-binding', subjects: [{ kind: 'User', name: 'axel' }], roleBindings }];
    await operator.resource('some-definition', { rbacBindings, spec: undefined, status: undefined });
    await operator.keepLogging(logrus('info', 'Reconciling RBACDefinition some-definition'));
    await operator.keepLogging(logrus('info', 'Creating Role Binding: some-definition-some-binding-edit'));
    await operator.keepLogging(
      logrus(
        'error',
        `Error creating Role Binding: rolebindings.rbac.authorization.k8s.io "some-definition-some-binding-edit" is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on: , <nil>`,
      ),
    );
    const account = { kind: 'ServiceAccount', namespace: operator.namespace, name: operator.name };
    return { roots: [{ object: refTo(operator.rbac.cluster.role), alsoAt: [account], says: [/finalizers/] }] };
  },
});
