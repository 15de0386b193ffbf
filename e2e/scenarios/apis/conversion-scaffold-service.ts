import { refTo, scenario } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';

export default scenario({
  title: "A CRD that was installed on its own still names the scaffold's conversion Service",
  source: 'https://github.com/cybozu-go/accurate/issues/139',
  async stage(lab) {
    const options = { group: 'accurate.cybozu.com', kind: 'SubNamespace', versions: ['v2alpha1', 'v1'] };
    const operator = await lab.operator({
      name: 'accurate-controller-manager',
      namespace: 'accurate',
      crd: options,
      webhook: { service: 'accurate-webhook-service' },
    });
    const { webhook } = operator;
    const crd = crdManifest(options);
    const clientConfig = { service: { namespace: 'system', name: 'webhook-service', path: '/convert' } };
    const conversion = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } };
    await lab.api.patch(crd, { spec: { conversion } });
    const sub = { ...operator.manifest('sub'), apiVersion: `${options.group}/v1` };
    await lab.refusal(sub, 'conversion webhook');
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: refTo(crd),
          says: ['webhook-service'],
          fix: [webhook.serviceRef.name],
        },
      ],
      repair: () => webhook.convert(crd),
    };
  },
});
