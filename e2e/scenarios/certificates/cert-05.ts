import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'The webhook certificate has its name only in the Common Name',
  source: 'https://github.com/GoogleCloudPlatform/k8s-config-connector/issues/335',
  async stage(lab) {
    const { webhook } = await lab.operator({ name: 'cnrm-webhook-manager', namespace: 'cnrm-system', webhook: true });
    await webhook.store(await webhook.issue({ dns: [], commonName: webhook.host }));
    await webhook.serve(webhook.stored);
    return {
      roots: [
        { code: 'certificate/name-mismatch', object: webhook.secretRef, says: ['Common Name'], fix: [webhook.host] },
      ],
      async repair() {
        await webhook.store(await webhook.issue());
        await webhook.workload.replacePods();
      },
    };
  },
});
