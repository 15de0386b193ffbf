import { Election, klog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'The lock is to go into the default namespace of a product that was installed elsewhere',
  source: 'https://github.com/karmada-io/karmada/pull/1994',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'karmada-controller-manager',
      namespace: 'fleet-karmada',
      crd: { group: 'policy.karmada.io', kind: 'PropagationPolicy' },
      rules: [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['*'] }],
      lock: [],
    });
    const attempt = 'attempting to acquire leader lease karmada-system/karmada-controller-manager...';
    operator.log(klog('I', attempt, 'leaderelection.go:248'), { ago: 6 * 3_600_000 - 1000 });
    const stop = await operator.keepLogging(
      klog(
        'E',
        'error initially creating leader election record: namespaces "karmada-system" not found',
        'leaderelection.go:334',
      ),
    );
    return {
      roots: [
        {
          code: 'reconcile/object-missing',
          object: { kind: 'Namespace', name: 'karmada-system' },
          severity: 'critical',
          fix: ['Create the Namespace', 'correct the reference'],
          symptoms: ['lease/cannot-acquire'],
        },
      ],
      async repair() {
        stop();
        const election = new Election(operator);
        await operator.replacePods();
        await election.begin();
      },
    };
  },
});
