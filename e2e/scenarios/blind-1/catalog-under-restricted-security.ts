import { manifest, refTo, scenario } from '@/e2e/lab';
import { Olm } from '../olm/_olm';
import { condition } from './_kit';

export default scenario({
  title: "A namespace's restricted pod security refuses a catalog's pod, so nothing installs from it",
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/3132',
  async stage(lab) {
    const [namespace] = await Promise.all([lab.namespace('locked-down'), lab.install('olm')]);
    const labels = {
      'pod-security.kubernetes.io/enforce': 'restricted',
      'pod-security.kubernetes.io/enforce-version': 'v1.24',
    };
    await lab.api.patch(manifest('v1/Namespace', undefined, namespace), { metadata: { labels } });
    const image = 'registry.example/foobar-catalog:1.0';
    const pod = manifest('v1/Pod', namespace, 'foobar-6ttkb', {
      spec: { containers: [{ name: 'registry-server', image }] },
    });
    const message = `couldn't ensure registry server - error ensuring pod: : error creating new pod: foobar-: ${await lab.refusal(pod, 'violates PodSecurity')}`;
    const catalog = await lab.apply(
      manifest('operators.coreos.com/v1alpha1/CatalogSource', namespace, 'foobar', {
        spec: { sourceType: 'grpc', image },
        status: { reason: 'RegistryServerError', message },
      }),
    );
    const olm = await Olm.in(lab, namespace, catalog);
    await olm.subscription('foobar-operator', {
      catalogHealth: [{ catalogSourceRef: { kind: 'CatalogSource', namespace, name: 'foobar' }, healthy: false }],
      conditions: [
        condition(
          'CatalogSourcesUnhealthy',
          'True',
          'UnhealthyCatalogSourceFound',
          `targeted catalogsource ${namespace}/foobar unhealthy`,
        ),
      ],
    });
    return {
      roots: [
        {
          object: refTo(catalog),
          alsoAt: [{ kind: 'Namespace', name: namespace }],
          says: [/Pod ?Security|restricted/i],
        },
      ],
    };
  },
});
