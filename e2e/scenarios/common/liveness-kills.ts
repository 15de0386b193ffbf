import { crashLoop, scenario } from '@/e2e/lab';

const KILLED = {
  ...crashLoop([], 137),
  warnings: { Unhealthy: 'Liveness probe failed: Get "http://192.0.2.10:8081/healthz": context deadline exceeded' },
};

export default scenario({
  title: 'The kubelet kills an operator that is slow to start',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'slow-operator',
      container: { livenessProbe: { httpGet: { path: '/healthz', port: 8081 } } },
      state: (pod) => (pod.object.spec.containers[0].livenessProbe.initialDelaySeconds ? undefined : KILLED),
    });
    return {
      roots: [
        {
          code: 'workload/liveness-killed',
          object: operator.ref,
          severity: 'critical',
          says: ['liveness probe fails'],
          fix: [`patch deployment/${operator.name}`, '"livenessProbe":{"initialDelaySeconds"'],
        },
      ],
      repair: 'suggested',
    };
  },
});
