import { manifest, scenario } from '@/e2e/lab';

const NEVER = { matchLabels: { 'istio.io/deactivated': 'never-match' } };

export default scenario({
  title: 'A hook that a never-matching selector has turned off names the Service of a removed revision',
  source: 'https://github.com/istio/istio/pull/41318',
  async stage(lab) {
    const operator = await lab.operator({ name: 'istiod-canary', webhook: true });
    const hook = {
      name: 'namespace.sidecar-injector.canary.istio.io',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      failurePolicy: 'Fail',
      clientConfig: {
        service: { namespace: operator.namespace, name: 'istiod', path: '/inject' },
        caBundle: operator.webhook.ca.bundle,
      },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
      namespaceSelector: NEVER,
      objectSelector: NEVER,
    };
    await lab.apply(
      manifest(
        'admissionregistration.k8s.io/v1/MutatingWebhookConfiguration',
        undefined,
        lab.name('deactivated-sidecar-injector'),
        { webhooks: [hook] },
      ),
    );
    return { roots: [], despite: ['"istio.io/deactivated":"never-match"', '"name":"istiod"'] };
  },
});
