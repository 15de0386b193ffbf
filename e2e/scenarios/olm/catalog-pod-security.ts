import { manifest, refTo, scenario } from '@/e2e/lab';
import { catalogSource, condition, Olm } from './_olm';

const NAME = 'argocd-catalog';
const IMAGE =
  'quay.io/argoprojlabs/argocd-operator-registry@sha256:dcf6d07ed5c8b840fb4a6e9019eacd88cd0913bc3c8caa104d3414a2e9972002';

export default scenario({
  title: "Restricted pod security refuses a catalog's registry pod",
  source: 'https://github.com/argoproj-labs/argocd-operator/issues/945',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('argocd-catalogs'), lab.install('olm')]);
    const namespace = manifest('v1/Namespace', undefined, home);
    await lab.api.patch(namespace, { metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } } });
    const pod = manifest('v1/Pod', home, `${NAME}-zkdkw`, {
      spec: { containers: [{ name: 'registry-server', image: IMAGE }] },
    });
    const refusal = await lab.refusal(pod, 'violates PodSecurity');
    const catalog = await lab.apply(
      manifest('operators.coreos.com/v1alpha1/CatalogSource', home, NAME, {
        spec: { sourceType: 'grpc', image: IMAGE, publisher: 'Argo CD Community' },
        status: {
          reason: 'RegistryServerError',
          message: `couldn't ensure registry server - error ensuring pod: : error creating new pod: ${NAME}-: ${refusal}`,
        },
      }),
    );
    const olm = await Olm.in(lab, home, catalog);
    const conditions = [
      condition(
        'CatalogSourcesUnhealthy',
        'UnhealthyCatalogSourceFound',
        `targeted catalogsource ${home}/${NAME} unhealthy`,
      ),
    ];
    const subscription = await olm.subscription('argocd-operator', { conditions }, { channel: 'alpha' });
    return {
      roots: [
        {
          code: 'olm/catalog-unreachable',
          object: refTo(catalog),
          alsoAt: [refTo(namespace)],
          says: ['PodSecurity'],
          fix: ['"securityContextConfig":"restricted"'],
        },
      ],
      async repair() {
        await Promise.all([lab.api.delete(subscription), lab.api.setStatus(catalog, { reason: null, message: null })]);
        await catalogSource(lab, home, NAME, 'READY', {
          image: IMAGE,
          grpcPodConfig: { securityContextConfig: 'restricted' },
        });
      },
    };
  },
});
