import { klog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'Two operators in one namespace were built with the same lock name',
  async stage(lab) {
    const namespace = 'platform';
    const first = await lab.operator({
      name: 'tenant-operator',
      namespace,
      lock: { name: 'controller-leader-election-helper' },
    });
    const second = await lab.operator({ name: 'ledger-sync-operator', namespace, lock: [] });
    const { ref } = first.lock;
    second.log(klog('I', `attempting to acquire leader lease ${ref.namespace}/${ref.name}...`));
    await second.resource('waiting', { status: undefined });
    return {
      roots: [
        {
          code: 'lease/held-by-another',
          object: second.ref,
          says: [first.name, ref.name],
          symptoms: ['reconcile/untouched'],
        },
      ],
    };
  },
});
