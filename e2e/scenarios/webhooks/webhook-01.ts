import { scenario } from '@/e2e/lab';

export default scenario({
  title: "A firewall keeps the control plane from the webhook's port",
  source: 'https://github.com/open-telemetry/opentelemetry-operator/issues/1009',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'instrumentation-operator',
      webhook: { name: 'minstrumentation.kb.io', type: 'Mutating', hook: { timeoutSeconds: 2 } },
    });
    operator.inbound = () => 'drop';
    await operator.refusal();
    return {
      roots: [
        {
          code: 'webhook/unreachable',
          object: operator.webhook.serviceRef,
          narrowed: true,
          says: ['the network between'],
          fix: ['firewall', 'TCP 9443'],
        },
      ],
      async repair() {
        operator.inbound = undefined;
      },
    };
  },
});
