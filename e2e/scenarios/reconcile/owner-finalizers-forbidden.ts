import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { toIso } from '@/lib/text/time';
import { isAllowed } from '../lease/_refusal';

const REQUEST = { verb: 'update', group: 'starrocks.com', resource: 'starrocksclusters', subresource: 'finalizers' };
const ERROR = `statefulsets.apps "starrockscluster-fe" is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on: , <nil>`;

export default scenario({
  title: "On OpenShift, the operator needs its own kind's finalizers subresource to own anything",
  source: 'https://github.com/StarRocks/starrocks-kubernetes-operator/issues/483',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'kube-starrocks-operator',
      namespace: 'starrocks',
      crd: { group: REQUEST.group, kind: 'StarRocksCluster' },
      rules: [{ apiGroups: ['apps'], resources: ['statefulsets'], verbs: ['*'] }],
    });
    await operator.resource('starrockscluster', { status: { phase: 'failed', reason: ERROR } });
    const line = (at: number) =>
      `${toIso(at)}\tERROR\tStarRocksClusterReconciler.feController\tdeploy statefulset failed\t{"name": "starrockscluster", "namespace": "${operator.namespace}", "action": "SyncCluster", "error": ${JSON.stringify(ERROR)}}`;
    await operator.keepLogging({ ask: async () => ((await isAllowed(operator, REQUEST)) ? undefined : line) });
    const { role } = operator.rbac.cluster;
    const rule = { apiGroups: [REQUEST.group], resources: ['starrocksclusters/finalizers'], verbs: ['update'] };
    return {
      roots: [{ code: 'reconcile/forbidden', object: refOf(role), fix: ['starrocksclusters/finalizers'] }],
      async repair() {
        await lab.api.patch(role, { rules: [...role.rules, rule] });
        await Promise.all([operator.resource('starrockscluster', { status: { phase: 'running' } }), operator.repair()]);
      },
    };
  },
});
