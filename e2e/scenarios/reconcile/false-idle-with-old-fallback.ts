import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'An idle ScaledObject is not Active, and keeps the Fallback condition of an outage that is over',
  source: 'https://github.com/kedacore/keda/issues/7488',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'idle-keda-operator',
      crd: { group: 'idle.keda.sh', kind: 'ScaledObject' },
    });
    const conditions = [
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
        status: 'True',
        reason: 'FallbackExists',
        message: 'At least one trigger is falling back on this scaled object',
      },
      { type: 'Paused', status: 'Unknown' },
    ];
    await operator.resource('queue-worker', { spec: { minReplicaCount: 0 }, status: { conditions } });
    return { roots: [], despite: ['"type":"Active","status":"False"', '"type":"Fallback","status":"True"'] };
  },
});
