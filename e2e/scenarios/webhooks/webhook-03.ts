import { createAuthority, manifest, refTo, scenario } from '@/e2e/lab';

export default scenario({
  title: 'Webhook configurations outlive the uninstall, and block most writes',
  source: 'https://github.com/deployKF/deployKF/pull/26',
  alone: true,
  async stage(lab) {
    const namespace = await lab.namespace('kyverno');
    const { bundle: caBundle } = await createAuthority('kyverno-ca');
    const configure = (type: string, name: string) => {
      const hook = {
        name,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { service: { namespace, name: 'kyverno-svc' }, caBundle },
        rules: [{ apiGroups: ['', 'apps'], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: ['*'] }],
      };
      const kind = `admissionregistration.k8s.io/v1/${type}WebhookConfiguration`;
      return lab.apply(
        manifest(kind, undefined, lab.name(`kyverno-resource-${type.toLowerCase()}-webhook-cfg`), { webhooks: [hook] }),
      );
    };
    const [mutating, validating] = await Promise.all([
      configure('Mutating', 'mutate.kyverno.svc-fail'),
      configure('Validating', 'validate.kyverno.svc-fail'),
    ]);
    await lab.refusal(manifest('v1/ConfigMap', 'default', 'any'), 'failed calling webhook');
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: refTo(mutating),
          alsoAt: [refTo(validating)],
          severity: 'critical',
          says: ['no operator is left'],
          fix: [mutating.metadata.name, validating.metadata.name],
        },
      ],
      repair: 'suggested',
    };
  },
});
