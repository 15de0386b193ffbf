import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A cluster-wide operator says at start that it could not create its optional ServiceMonitor',
  source: 'https://github.com/jthomperoo/custom-pod-autoscaler-operator/issues/57',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'custom-pod-autoscaler-operator',
      crd: { group: 'custompodautoscaler.com', kind: 'CustomPodAutoscaler', versions: ['v1alpha1'] },
      container: { env: [{ name: 'WATCH_NAMESPACE', value: '' }] },
      lock: [],
      age: 3 * MINUTE,
    });
    const fields = {
      logger: 'cmd',
      msg: 'Could not create ServiceMonitor object',
      error: 'an empty namespace may not be set during creation',
    };
    operator.log((at) => JSON.stringify({ level: 'info', ts: at / 1000, ...fields }), { ago: 2.9 * MINUTE });
    return { roots: [], despite: [fields.msg] };
  },
});
