import { klog, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'The only replica misses a renewal, leaves the election for good, and stays Ready',
  source: 'https://github.com/kubernetes/client-go/issues/1155',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'hypercloud5-api-server',
      namespace: 'hypercloud5-system',
      crd: { group: 'claim.tmax.io', kind: 'NamespaceClaim' },
      lock: { name: 'hypercloud5-api-server', durationSeconds: 10, bareIdentity: true },
    });
    const { namespace, name } = operator.lock.ref;
    const ago = 40 * MINUTE;
    await operator.lock.freeze(ago);
    const url = `https://10.96.0.1:443/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases/${name}`;
    const lines = [
      klog('E', `Failed to update lock: Put "${url}": context deadline exceeded`, 'leaderelection.go:367'),
      klog(
        'I',
        `failed to renew lease ${namespace}/${name}: timed out waiting for the condition`,
        'leaderelection.go:283',
      ),
      klog('I', 'no longer the leader, staying inactive and stop metering & event logging', 'main.go:668'),
    ];
    for (const line of lines) operator.log(line, { ago });
    return {
      roots: [
        {
          code: 'lease/expired',
          object: operator.ref,
          alsoAt: [operator.lock.ref, ...operator.pods.map((pod) => ({ kind: 'Pod', namespace, name: pod.name }))],
          says: [/renew/i],
          fix: [`rollout restart deployment/${operator.name}`],
        },
      ],
      async repair() {
        await operator.replacePods();
        await operator.lock.resume();
      },
    };
  },
});
