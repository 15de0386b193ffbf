import { manifest, refTo, scenario } from '@/e2e/lab';
import { condition } from './_olm';

const MESSAGE =
  'error for resolved bundle "argocd-operator.v0.14.0" with version "0.14.0": unsupported bundle: webhookDefinitions are not supported';

export default scenario({
  title: 'OLM v1 refuses a bundle because it declares webhooks',
  source: 'https://github.com/argoproj-labs/argocd-operator/issues/1769',
  async stage(lab) {
    const [namespace] = await Promise.all([lab.namespace('argocd-extension'), lab.install('olm-v1')]);
    await lab.apply(manifest('v1/ServiceAccount', namespace, 'argocd-installer'));
    const source = { sourceType: 'Catalog', catalog: { packageName: 'argocd-operator' } };
    const conditions = [
      ...['Deprecated', 'PackageDeprecated', 'ChannelDeprecated', 'BundleDeprecated'].map((type) =>
        condition(type, 'Deprecated', '', 'False'),
      ),
      condition('Installed', 'Failed', 'No bundle installed', 'False'),
      condition('Progressing', 'Retrying', MESSAGE),
    ].map((one) => ({ ...one, observedGeneration: 1 }));
    const extension = await lab.apply(
      manifest('olm.operatorframework.io/v1/ClusterExtension', undefined, lab.name('argocd'), {
        spec: { namespace, serviceAccount: { name: 'argocd-installer' }, source },
        status: { conditions },
      }),
    );
    return {
      roots: [
        {
          code: 'olm/extension-failed',
          object: refTo(extension),
          says: [/webhook/i],
          fix: ['install it with a Subscription'],
        },
      ],
      repair: () => lab.api.delete(extension),
    };
  },
});
