import { manifest, refTo, scenario } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';

export default scenario({
  title: 'The CRDs ask for conversion, and the chart has the webhook and its Service port turned off',
  source: 'https://github.com/aws/karpenter-provider-aws/pull/6904',
  async stage(lab) {
    const options = {
      group: 'pools.karpenter.sh',
      kind: 'NodePool',
      versions: ['v1beta1', 'v1'],
      scope: 'Cluster' as const,
    };
    const operator = await lab.operator({
      name: 'pool-karpenter',
      image: 'public.ecr.aws/karpenter/controller:0.37.1',
      crd: options,
      container: {
        name: 'controller',
        env: [{ name: 'DISABLE_WEBHOOK', value: 'true' }],
        ports: [{ name: 'http-metrics', containerPort: 8000 }],
      },
    });
    const { name, namespace, selector } = operator;
    const ports = [{ name: 'http-metrics', port: 8000, targetPort: 'http-metrics' }];
    const service = await lab.apply(manifest('v1/Service', namespace, name, { spec: { selector, ports } }));
    const crd = crdManifest(options);
    const webhook = {
      clientConfig: { service: { namespace, name, port: 8443 } },
      conversionReviewVersions: ['v1beta1', 'v1'],
    };
    await lab.api.patch(crd, { spec: { conversion: { strategy: 'Webhook', webhook } } });
    const pool = { ...operator.manifest('general'), apiVersion: `${options.group}/v1` };
    await lab.refusal(pool, 'conversion webhook');
    return {
      roots: [
        {
          code: 'webhook/port-mismatch',
          object: refTo(crd),
          alsoAt: [refTo(service), operator.ref],
          says: ['8443'],
          fix: [/Turn .* on\b.*DISABLE_WEBHOOK/],
        },
      ],
      repair: () => lab.api.patch(crd, { spec: { conversion: { strategy: 'None', webhook: null } } }),
    };
  },
});
