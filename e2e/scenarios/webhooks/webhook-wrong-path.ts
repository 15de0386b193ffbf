import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'The webhook calls a path that this version does not serve',
  async stage(lab) {
    const operator = await lab.operator({ name: 'pipeline-operator', webhook: true });
    const { webhook } = operator;
    const configuration = await lab.api.get(webhook.configuration);
    if (configuration) configuration.webhooks[0].clientConfig.service.path = '/v1alpha1';
    await lab.api.patch(webhook.configuration, { webhooks: configuration?.webhooks });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'webhook/calls-failing',
          object: webhook.ref,
          narrowed: true,
          says: ['no handler at the path'],
          fix: ['Compare the path'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: () => webhook.trust(webhook.ca),
    };
  },
});
