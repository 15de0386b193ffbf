import { klog, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: 'Two installs for different tenants share one fixed lease, so the second never starts work',
  source: 'https://github.com/adobe/koperator/pull/76',
  async stage(lab) {
    const namespace = await lab.namespace('koperator');
    const [blue, green] = await Promise.all([lab.namespace('tenant-blue'), lab.namespace('tenant-green')]);
    const lease = 'controller-leader-election-helper';
    const install = (name: string, watched: string) => ({
      name,
      namespace,
      image: 'adobe/kafka-operator:0.25.1',
      crd: { group: 'kafka.banzaicloud.io', kind: 'KafkaCluster', versions: ['v1beta1'] },
      container: { args: ['--enable-leader-election', `--namespaces=${watched}`] },
    });
    const first = await lab.operator({ ...install('kafka-operator-blue', blue), lock: { name: lease } });
    const second = await lab.operator({ ...install('kafka-operator-green', green), lock: [], age: 2 * HOUR });
    second.log(klog('I', `attempting to acquire leader lease ${namespace}/${lease}...`, 'leaderelection.go:248'), {
      ago: 2 * HOUR - 2000,
    });
    await first.resource('kafka', {
      metadata: { namespace: blue },
      status: { state: 'ClusterRunning', alertCount: 0 },
    });
    await second.resource('kafka', { metadata: { namespace: green }, status: undefined });
    return {
      roots: [
        {
          object: second.ref,
          alsoAt: [first.lock.ref, first.ref],
          says: [/lease|\block|leader/i, /shar|same|another|other|both|kafka-operator-blue/i],
        },
      ],
    };
  },
});
