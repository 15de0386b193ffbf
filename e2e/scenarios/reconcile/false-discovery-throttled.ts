import { klog, scenario } from '@/e2e/lab';

const GROUPS = ['apiextensions.k8s.io', 'networking.k8s.io', 'node.k8s.io', 'events.k8s.io'];

export default scenario({
  title: 'Periodic API discovery fills the log with throttling notices',
  source: 'https://github.com/jaegertracing/jaeger-operator/issues/1684',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'throttled-jaeger-operator',
      crd: { group: 'throttled.jaegertracing.io', kind: 'Jaeger' },
    });
    await operator.resource('all-in-one', { status: { phase: 'Running', version: '1.29.0' } });
    let turn = 0;
    await operator.keepLogging((at) => {
      const request = `GET:https://10.43.0.1:443/apis/${GROUPS[turn++ % GROUPS.length]}/v1?timeout=32s`;
      const text = `Waited for 1.5${at % 9973}s due to client-side throttling, not priority and fairness, request: ${request}`;
      return klog('I', text, 'request.go:668')(at);
    });
    return { roots: [], despite: ['due to client-side throttling'] };
  },
});
