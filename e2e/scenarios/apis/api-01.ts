import { AggregatedApi, scenario, Workload } from '@/e2e/lab';

export default scenario({
  title: "KEDA's metrics API is answered by another product",
  source: 'https://github.com/kedacore/keda/issues/4415',
  async stage(lab) {
    const groupVersion = 'external.metrics.k8s.io/v1beta1';
    await lab.operator({
      name: 'keda-operator',
      namespace: 'keda',
      image: 'ghcr.io/kedacore/keda:2.10.0',
      crd: { group: 'keda.sh', kind: 'ScaledObject' },
    });
    const adapter = new Workload(lab, {
      name: 'keda-operator-metrics-apiserver',
      namespace: 'keda',
      image: 'ghcr.io/kedacore/keda-metrics-apiserver:2.10.0',
    });
    const own = new AggregatedApi(adapter, groupVersion);
    await own.prepare();
    await adapter.deploy();
    const agent = new Workload(lab, { name: 'datadog-cluster-agent', namespace: 'datadog' });
    const other = await new AggregatedApi(agent, groupVersion, {
      service: 'datadog-cluster-agent-metrics-api',
    }).deploy();
    return {
      roots: [
        {
          code: 'apiservice/other-provider',
          object: other.ref,
          says: [other.serviceRef.name, adapter.name],
          fix: ['one provider', `edit apiservice/${other.ref.name}`],
        },
      ],
      repair: () => own.register(),
    };
  },
});
