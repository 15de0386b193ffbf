import { Election, klog, scenario } from '@/e2e/lab';

const LOCK = 'controller-leader-election-helper';

export default scenario({
  title: 'Two different operators in one namespace keep the default lock name, so one never leads',
  source: 'https://github.com/kubernetes-sigs/cluster-api-provider-openstack/issues/478',
  async stage(lab) {
    const namespace = 'capi-shared';
    await lab.operator({
      name: 'capi-controller-manager',
      namespace,
      crd: { group: 'cluster.x-k8s.io', kind: 'Machine' },
      lock: { name: LOCK, kind: 'ConfigMap' },
    });
    const provider = await lab.operator({
      name: 'capo-controller-manager',
      namespace,
      crd: { group: 'infrastructure.cluster.x-k8s.io', kind: 'OpenStackCluster' },
      lock: [],
    });
    const attempt = `attempting to acquire leader lease  ${provider.namespace}/${LOCK}...`;
    provider.log(klog('I', attempt, 'leaderelection.go:217'), { ago: 6 * 3_600_000 - 1000 });
    await provider.resource('prod', { status: undefined });
    return {
      roots: [
        {
          code: 'lease/held-by-another',
          object: provider.ref,
          says: [LOCK, 'capi-controller-manager'],
          fix: [/of its own.*leader election's id/, `edit deployment/${provider.name}`],
        },
      ],
      async repair() {
        const election = new Election(provider, { name: 'controller-leader-election-capo', kind: 'ConfigMap' });
        await provider.replacePods();
        await election.begin();
        await provider.resource('prod');
      },
    };
  },
});
