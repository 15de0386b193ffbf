import { scenario } from '@/e2e/lab';
import { consoleError } from './_console-log';

export default scenario({
  title: 'An old operator asks for a PodDisruptionBudget version that Kubernetes has removed',
  source: 'https://github.com/redpanda-data/redpanda/issues/7715',
  async stage(lab) {
    const crd = { group: 'redpanda.vectorized.io', kind: 'Cluster', versions: ['v1alpha1'] };
    const operator = await lab.operator({ name: 'redpanda-operator', namespace: 'redpanda', crd });
    await operator.resource('redpanda', { status: undefined });
    const stop = await operator.keepLogging(
      consoleError('controller.cluster\tReconciler error', {
        'reconciler group': crd.group,
        'reconciler kind': crd.kind,
        name: 'redpanda',
        namespace: operator.namespace,
        error:
          'error while fetching redpanda resource: no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"',
      }),
    );
    return {
      roots: [
        {
          code: 'reconcile/crd-missing',
          object: operator.ref,
          says: ['PodDisruptionBudget', 'v1beta1'],
          fix: ['Upgrade the operator'],
        },
      ],
      async repair() {
        stop();
        await Promise.all([operator.resource('redpanda'), operator.repair()]);
      },
    };
  },
});
