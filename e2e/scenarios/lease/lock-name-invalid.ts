import { klog, manifest, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'The default election id ends in a dot, so the Lease can never be created',
  source: 'https://github.com/kubeflow/trainer/issues/1640',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'training-operator',
      crd: { group: 'kubeflow.org', kind: 'TFJob' },
      lock: [],
      container: { args: ['--leader-elect=true'] },
    });
    const error = await lab.api.dryRun(manifest('coordination.k8s.io/v1/Lease', operator.namespace, '1ca428e5.'));
    operator.log(
      klog('I', `attempting to acquire leader lease ${operator.namespace}/1ca428e5....`, 'leaderelection.go:248'),
      { ago: 11 * MINUTE },
    );
    const stop = await operator.keepLogging(
      klog('E', `error initially creating leader election record: ${error}`, 'leaderelection.go:334'),
    );
    await operator.resource('mnist', { status: undefined });
    return {
      roots: [
        {
          code: 'lease/cannot-acquire',
          object: operator.ref,
          says: [/invalid/i],
          fix: ['leader election id to a valid name'],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
        await operator.resource('mnist');
      },
    };
  },
});
