import { failure, manifest, refTo, scenario } from '@/e2e/lab';

export default scenario({
  title: "A CRD's conversion still names the scaffold's placeholder Service",
  source: 'https://github.com/projectcapsule/capsule/issues/321',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'capsule-controller-manager',
      namespace: 'capsule-system',
      image: 'quay.io/clastix/capsule:v0.1.0-rc2',
      crd: { group: 'capsule.clastix.io', kind: 'Tenant', scope: 'Cluster', versions: ['v1beta1', 'v1alpha1'] },
      webhook: { name: 'tenants.capsule.clastix.io', service: 'capsule-webhook-service' },
    });
    const tenant = await operator.resource('gas', { spec: { owners: [{ kind: 'User', name: 'bob' }] } });
    const crd = manifest('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, 'tenants.capsule.clastix.io');
    const clientConfig = {
      service: { namespace: 'system', name: 'webhook-service', path: '/convert' },
      caBundle: operator.webhook.ca.bundle,
    };
    const conversion = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } };
    await lab.api.patch(crd, { spec: { conversion } });
    await failure('"webhook-service" not found', () =>
      lab.api.get({ ...tenant, apiVersion: 'capsule.clastix.io/v1alpha1' }),
    );
    return {
      roots: [
        {
          object: refTo(crd),
          alsoAt: [{ kind: 'Service', namespace: 'system', name: 'webhook-service' }],
          says: [/webhook-service/, /not found|not exist|missing|no such|no Service|gone|wrong/i],
        },
      ],
    };
  },
});
