import { AggregatedApi, scenario, until, Workload } from '@/e2e/lab';

export default scenario({
  title: "A metrics API's Service has another name than those that the operator puts into its certificate",
  source: 'https://github.com/kedacore/keda/issues/5946',
  async stage(lab) {
    const server = new Workload(lab, { name: 'dss-metrics-apiserver', namespace: 'dss' });
    const api = await new AggregatedApi(server, 'external.dss.example.com/v1beta1').deploy();
    const dns = ['keda-operator', 'keda-admission-webhooks', 'keda-operator-metrics-apiserver'].flatMap((name) => [
      name,
      `${name}.${server.namespace}.svc`,
    ]);
    await api.store(await api.issue({ dns }));
    await api.serve(api.stored);
    await until('its requests to fail', async () => !(await api.answers()));
    return {
      roots: [
        {
          code: 'certificate/name-mismatch',
          object: api.secretRef,
          alsoAt: [api.ref, api.serviceRef, server.ref],
          says: [api.host],
          fix: [/DNS SAN/],
        },
      ],
      async repair() {
        await api.store(await api.issue());
        await server.replacePods();
      },
    };
  },
});
