import { scenario } from '@/e2e/lab';

export default scenario({
  title: "A chart points its webhook at the release's namespace, while the Service is in another",
  source: 'https://github.com/cert-manager/trust-manager/pull/215',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'trust-manager',
      crd: { group: 'trust.cert-manager.io', kind: 'Bundle', scope: 'Cluster' },
      webhook: { name: 'trust.cert-manager.io', service: 'trust-manager' },
    });
    const { webhook } = operator;
    const release = await lab.namespace('helm-charts');
    const { webhooks } = (await lab.api.get(webhook.configuration)) ?? {};
    webhooks[0].clientConfig.service.namespace = release;
    await lab.api.patch(webhook.configuration, { webhooks });
    await operator.refusal();
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: webhook.ref,
          says: [release],
          fix: [`"namespace":"${operator.namespace}"`],
        },
      ],
      repair: () => webhook.trust(webhook.ca),
    };
  },
});
