import { klog, render, scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';

const LOCK = '12620820.mellanox.com';

export default scenario({
  title: 'A restart of the API server outlasts the ten-second renew deadline',
  source: 'https://github.com/Mellanox/network-operator/pull/3256',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'nvidia-network-operator',
      container: { args: ['--leader-elect'] },
      crd: { group: 'mellanox.com', kind: 'NicClusterPolicy', versions: ['v1alpha1'], scope: 'Cluster' },
      lock: { name: LOCK, durationSeconds: 15 },
    });
    const { namespace } = operator;
    const url = `"https://10.96.0.1:443/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases/${LOCK}?timeout=5s"`;
    const refused = `${url}: dial tcp 10.96.0.1:443: connect: connection refused`;
    const log = [
      klog(
        'E',
        `Failed to update lock optimistically: Put ${refused}, falling back to slow path`,
        'leaderelection.go:429',
      ),
      klog('E', `error retrieving resource lock ${namespace}/${LOCK}: Get ${refused}`, 'leaderelection.go:436'),
      klog('I', `failed to renew lease ${namespace}/${LOCK}: context deadline exceeded`, 'leaderelection.go:297'),
      (at: number) => `${toIso(at)}\tERROR\tsetup\tproblem running manager\t{"error": "leader election lost"}`,
    ].map((line) => render(line, Date.now() - 2 * MINUTE));
    await operator.setState({ restarts: 3, lastExit: { reason: 'Error', exitCode: 1, ago: 2 * MINUTE, log } });
    return {
      roots: [
        {
          code: 'lease/lost',
          narrowed: true,
          object: operator.ref,
          says: ['API server'],
          fix: ['longer lease duration and renew deadline'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
