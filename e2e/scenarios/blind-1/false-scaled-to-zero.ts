import { manifest, scenario } from '@/e2e/lab';
import { condition, ownedBy } from './_kit';

export default scenario({
  title: 'An idle queue leaves a scaler inactive and its autoscaler disabled',
  source: 'https://github.com/kedacore/keda/issues/3052',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'keda-operator',
      namespace: 'keda',
      image: 'ghcr.io/kedacore/keda:2.7.1',
      crd: { group: 'keda.sh', kind: 'ScaledObject', versions: ['v1alpha1'] },
    });
    const namespace = await lab.namespace('queue-workers');
    const worker = await lab.workload({ name: 'sqs-worker', namespace, replicas: 0, container: { name: 'worker' } });
    const scaler = await operator.resource('sqs-worker', {
      metadata: { namespace },
      spec: { scaleTargetRef: { name: worker.name }, minReplicaCount: 0, triggers: [{ type: 'aws-sqs-queue' }] },
      status: {
        conditions: [
          {
            type: 'Ready',
            status: 'True',
            reason: 'ScaledObjectReady',
            message: 'ScaledObject is defined correctly and is ready for scaling',
          },
          {
            type: 'Active',
            status: 'False',
            reason: 'ScalerNotActive',
            message: 'Scaling is not performed because triggers are not active',
          },
          {
            type: 'Fallback',
            status: 'False',
            reason: 'NoFallbackFound',
            message: 'No fallbacks are active on this scaled object',
          },
        ],
      },
    });
    await lab.apply(
      manifest('autoscaling/v2/HorizontalPodAutoscaler', namespace, 'keda-hpa-sqs-worker', {
        metadata: ownedBy(scaler),
        spec: {
          scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: worker.name },
          minReplicas: 1,
          maxReplicas: 10,
          metrics: [
            {
              type: 'External',
              external: { metric: { name: 's0-aws-sqs-jobs' }, target: { type: 'AverageValue', averageValue: '5' } },
            },
          ],
        },
        status: {
          desiredReplicas: 0,
          conditions: [
            condition('AbleToScale', 'True', 'SucceededGetScale'),
            condition(
              'ScalingActive',
              'False',
              'ScalingDisabled',
              'scaling is disabled since the replica count of the target is zero',
            ),
          ],
        },
      }),
    );
    return { roots: [], despite: ['ScalerNotActive'] };
  },
});
