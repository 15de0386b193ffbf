import { imagePullFailure, refTo, scenario } from '@/e2e/lab';
import { catalogSource, condition, Olm } from './_olm';

const NAME = 'ocm-registry';
const IMAGE = 'quay.io/open-cluster-management/multiclusterhub-operator-index:1.0.0-SNAPSHOT-2020-03-12-18-56-25';

export default scenario({
  title: "A catalog's index image is private, and its pod has no pull secret",
  source: 'https://github.com/stolostron/deploy/issues/6',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('open-cluster-management'), lab.install('olm')]);
    const catalog = await catalogSource(lab, home, NAME, 'TRANSIENT_FAILURE', { image: IMAGE });
    const owner = {
      apiVersion: catalog.apiVersion,
      kind: catalog.kind,
      name: NAME,
      uid: catalog.metadata.uid,
      controller: true,
    };
    const pod = await lab.workload({
      name: `${NAME}-p2fzx`,
      namespace: home,
      kind: 'Pod',
      image: IMAGE,
      labels: { 'olm.catalogSource': NAME },
      metadata: { ownerReferences: [owner] },
      container: { name: 'registry-server' },
      state: imagePullFailure(IMAGE, 'unauthorized: access to the requested resource is not authorized'),
    });
    const olm = await Olm.in(lab, home, catalog);
    const subscription = await olm.subscription('multiclusterhub-operator', {
      conditions: [
        condition(
          'CatalogSourcesUnhealthy',
          'UnhealthyCatalogSourceFound',
          `targeted catalogsource ${home}/${NAME} unhealthy`,
        ),
      ],
    });
    return {
      roots: [
        {
          code: 'workload/image-pull',
          symptoms: ['olm/catalog-unreachable'],
          object: refTo(catalog),
          alsoAt: [pod.ref],
          says: [/unauthorized/],
          fix: ['spec.secrets'],
        },
      ],
      async repair() {
        await Promise.all([pod.repair(), lab.api.delete(subscription)]);
        await catalogSource(lab, home, NAME, 'READY', { image: IMAGE });
      },
    };
  },
});
