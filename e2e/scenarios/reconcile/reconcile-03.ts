import { createAuthority, type Manifest, manifest, scenario, until } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

const GROUP = 'longhorn.io';

export default scenario({
  title: 'A namespace cannot finish deleting, and a leftover webhook refuses the way out',
  source: 'https://github.com/longhorn/longhorn/issues/5319',
  async stage(lab) {
    const [namespace] = await Promise.all([
      lab.namespace('longhorn-system'),
      lab.crd({ group: GROUP, kind: 'Volume' }),
    ]);
    await lab.apply(manifest(`${GROUP}/v1/Volume`, namespace, 'pvc-4f1c', { metadata: { finalizers: [GROUP] } }));
    const hook = {
      name: 'validator.longhorn.io',
      clientConfig: {
        service: { namespace, name: 'longhorn-admission-webhook', port: 9502, path: '/v1/webhook/validation' },
        caBundle: (await createAuthority('longhorn-ca')).bundle,
      },
      rules: [{ apiGroups: [GROUP], apiVersions: ['*'], operations: ['UPDATE', 'DELETE'], resources: ['volumes'] }],
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
    };
    const type = 'admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration';
    const configuration = await lab.apply(
      manifest(type, undefined, lab.name('longhorn-webhook-validator'), { webhooks: [hook] }),
    );
    const volume = manifest(`${GROUP}/v1/Volume`, namespace, 'pvc-4f1c');
    await until('the webhook to take effect', () =>
      lab.api.delete(volume, { dryRun: ['All'] }).then(
        () => false,
        () => true,
      ),
    );

    const doomed = manifest('v1/Namespace', undefined, namespace);
    await lab.api.delete(doomed);
    await until('the namespace to blame the webhook', async () =>
      (await lab.api.get(doomed))?.status.conditions?.some(({ message }: Manifest) => message.includes(hook.name)),
    );
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: refOf(configuration),
          fix: [`delete validatingwebhookconfiguration/${configuration.metadata.name}`],
          symptoms: ['reconcile/namespace-stuck'],
        },
      ],
      // Deleting a namespace takes every API in the cluster, so any broken aggregated API holds it up as well.
      sharedSymptoms: ['reconcile/namespace-stuck'],
      async repair() {
        await lab.api.delete(configuration);
        await until('the finalizer to go', () => lab.api.patch(volume, { metadata: { finalizers: null } }));
        // Any change makes the namespace controller try again, without waiting out its backoff.
        lab.every(2000, () => lab.api.patch(doomed, { metadata: { annotations: { tried: String(Date.now()) } } }));
      },
    };
  },
});
