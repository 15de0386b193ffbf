import { klog, scenario } from '@/e2e/lab';

export default scenario({
  title: "A working controller repeats the API server's warning about a field that it drops",
  source: 'https://github.com/projectcalico/calico/issues/13682',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'calico-kube-controllers',
      crd: { group: 'crd.projectcalico.org', kind: 'Tier', scope: 'Cluster', statusSubresource: false },
    });
    await operator.resource(lab.name('calico-default'), { spec: { order: 1000000 }, status: undefined });
    await operator.keepLogging(klog('I', '"Warning: unknown field \\"status\\""', 'warnings.go:107'));
    return { roots: [], despite: ['Warning: unknown field'] };
  },
});
