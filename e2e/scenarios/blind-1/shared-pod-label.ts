import { manifest, scenario, until } from '@/e2e/lab';

export default scenario({
  title: "A webhook's Service also selects the pods of two other operators in its namespace",
  source: 'https://github.com/open-telemetry/opentelemetry-operator/issues/652',
  async stage(lab) {
    const namespace = await lab.namespace('shared-operators');
    const labels = { 'control-plane': 'controller-manager' };
    const [operator] = await Promise.all([
      lab.operator({
        name: 'opentelemetry-operator-controller-manager',
        namespace,
        labels,
        crd: { group: 'otel.example.io', kind: 'OpenTelemetryCollector', versions: ['v1alpha1'] },
        webhook: {
          type: 'Mutating',
          name: 'mopentelemetrycollector.kb.io',
          service: 'opentelemetry-operator-controller-manager-service',
        },
      }),
      lab.operator({
        name: 'gitops-operator-controller-manager',
        namespace,
        labels,
        crd: { group: 'pipelines.openshift.io', kind: 'GitopsService' },
      }),
      lab.operator({
        name: 'kogito-operator-controller-manager',
        namespace,
        labels,
        crd: { group: 'app.kiegroup.org', kind: 'KogitoRuntime' },
      }),
    ]);
    const { service, serviceRef } = operator.webhook;
    await lab.apply({ ...service, spec: { ...service.spec, selector: labels } });
    await until('three endpoints', async () => {
      const endpoints = await lab.api.get(manifest('v1/Endpoints', namespace, serviceRef.name));
      return endpoints?.subsets?.[0].addresses.length === 3;
    });
    return {
      roots: [
        { object: serviceRef, says: [/select|label/i, /gitops|kogito|control-plane|other|another|foreign|unrelated/i] },
      ],
    };
  },
});
