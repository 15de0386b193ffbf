import { klog, render, scenario, zap } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const LOCK = '57410f0d.victoriametrics.com';

export default scenario({
  title: 'The operator exits during etcd maintenance',
  source: 'https://github.com/VictoriaMetrics/operator/issues/165',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'vm-operator',
      crd: { group: 'operator.victoriametrics.com', kind: 'VMAgent' },
      lock: { name: LOCK },
    });
    const log = [
      klog('E', 'Failed to update lock: etcdserver: request timed out', 'leaderelection.go:357'),
      klog(
        'I',
        `failed to renew lease ${operator.namespace}/${LOCK}: timed out waiting for the condition`,
        'leaderelection.go:278',
      ),
      zap('error', 'problem running manager', { logger: 'setup', error: 'leader election lost' }),
    ].map((line) => render(line, Date.now() - 3 * MINUTE));
    await operator.setState({ restarts: 1, lastExit: { reason: 'Error', exitCode: 1, ago: 3 * MINUTE, log } });
    return {
      roots: [
        {
          code: 'lease/lost',
          narrowed: true,
          object: operator.ref,
          severity: 'warning',
          says: ['etcd', 'not of the operator'],
          fix: [/health of .*etcd/, 'longer lease duration'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
