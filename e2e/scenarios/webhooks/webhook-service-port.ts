import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'The webhook calls a port that its Service does not have',
  async stage(lab) {
    const { webhook } = await lab.operator({ name: 'gateway-operator', webhook: true });
    await lab.api.patch(webhook.service, {
      spec: { ports: [{ name: 'https', port: 8443, targetPort: webhook.port }] },
    });
    return {
      roots: [
        {
          code: 'webhook/port-mismatch',
          object: webhook.serviceRef,
          says: ['port 443', 'only 8443'],
          fix: [`patch validatingwebhookconfiguration/${webhook.ref.name}`, '"service":{"port":8443}'],
        },
      ],
      repair: 'suggested',
    };
  },
});
