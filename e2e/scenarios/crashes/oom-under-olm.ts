import { oomKilled, refTo, render, scenario, zap } from '@/e2e/lab';
import { atLatest, Olm, SUCCEEDED } from '../olm/_olm';

const CSV = 'mariadb-operator.v0.0.14';

export default scenario({
  title: 'An operator that OLM installed runs out of memory, and only its Subscription can raise the limit',
  source: 'https://github.com/mariadb-operator/mariadb-operator-helm/issues/6',
  async stage(lab) {
    const olm = await Olm.in(lab, 'mariadb-operators');
    const operator = await lab.operator({
      name: 'mariadb-operator-helm-controller-manager',
      namespace: olm.namespace,
      crd: { group: 'helm.mariadb.mmontes.io', kind: 'MariadbOperator', versions: ['v1alpha1'] },
      container: { resources: { limits: { cpu: '500m', memory: '128Mi' }, requests: { cpu: '10m', memory: '64Mi' } } },
      sidecars: [{ name: 'kube-rbac-proxy', image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.13.0' }],
    });
    const csv = await olm.csv(CSV, operator, {
      phase: 'Installing',
      reason: 'InstallWaiting',
      message: `installing: waiting for deployment ${operator.name} to become ready: deployment "${operator.name}" not available: Deployment does not have minimum availability.`,
    });
    const owner = { apiVersion: csv.apiVersion, kind: csv.kind, name: CSV, uid: csv.metadata.uid, controller: false };
    await operator.patch({ metadata: { ownerReferences: [owner] } });
    const subscription = await olm.subscription('mariadb-operator', atLatest(CSV));
    const started = zap('info', 'Starting workers', { controller: 'mariadboperator-controller', 'worker count': 8 });
    await operator.setState(oomKilled([render(started)]));
    await operator.lock.freeze(30_000);
    return {
      roots: [
        {
          code: 'workload/oom-killed',
          object: refTo(subscription),
          alsoAt: [operator.ref, refTo(csv)],
          says: ['128Mi'],
          // OLM undoes an edit of the Deployment.
          fix: [/patch (subscription|clusterserviceversion)\b.*"memory"/],
        },
      ],
      async repair() {
        await lab.api.patch(subscription, { spec: { config: { resources: { limits: { memory: '512Mi' } } } } });
        await operator.repair();
        await Promise.all([operator.lock.resume(), lab.api.setStatus(csv, SUCCEEDED)]);
      },
    };
  },
});
