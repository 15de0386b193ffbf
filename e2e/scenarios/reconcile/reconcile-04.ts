import { manifest, scenario, until } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

const PLATFORMS = { matchExpressions: [{ key: 'control-plane', operator: 'DoesNotExist' }] };

export default scenario({
  title: 'The operator and the platform rewrite a webhook configuration in turn',
  source: 'https://github.com/knative/pkg/issues/1590',
  async stage(lab) {
    const operator = await lab.operator({ name: 'eventing-webhook', webhook: true });
    const type = 'admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration';
    const all = await lab.api.list(type);
    const own = all.find(({ webhooks }) => webhooks?.[0].clientConfig.service?.namespace === operator.namespace);
    const configuration = manifest(type, undefined, own?.metadata.name);
    const [hook] = own?.webhooks ?? [];
    const stop = lab.every(400, async () => {
      await lab.api.patch(
        configuration,
        { webhooks: [{ ...hook, namespaceSelector: PLATFORMS }] },
        'admissionsenforcer',
      );
      await lab.api.patch(configuration, { webhooks: [{ ...hook, timeoutSeconds: 9 }] }, 'webhook');
    });
    await until('the generation to climb', async () => (await lab.api.get(configuration))?.metadata.generation > 14);
    return {
      roots: [
        {
          code: 'reconcile/rewrite-loop',
          object: refOf(configuration),
          says: ['rewritten in a loop', 'webhook'],
          fix: ['leave the field alone', `${configuration.metadata.name} -o yaml --show-managed-fields`],
        },
      ],
      repair: async () => {
        stop();
        await lab.api.delete(configuration);
      },
    };
  },
});
