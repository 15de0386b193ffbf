import { klog, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'Idle watches expire every few minutes and are started again',
  source: 'https://github.com/kubeflow/spark-operator/issues/188',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'spark-operator',
      crd: { group: 'sparkoperator.example.io', kind: 'SparkApplication', versions: ['v1beta2'] },
    });
    await operator.resource('spark-pi', { status: { applicationState: { state: 'COMPLETED' }, executionAttempts: 1 } });
    for (let minutes = 1; minutes < 120; minutes += 3) {
      const kind = minutes % 2 ? 'SparkApplication' : 'ScheduledSparkApplication';
      operator.log(
        klog(
          'W',
          `github.com/GoogleCloudPlatform/spark-on-k8s-operator/pkg/client/informers/externalversions/factory.go:119: watch of *v1beta2.${kind} ended with: The resourceVersion for the provided watch is too old.`,
          'reflector.go:256',
        ),
        { ago: minutes * MINUTE },
      );
    }
    return { roots: [], despite: ['watch is too old'] };
  },
});
