import { refTo, scenario } from '@/e2e/lab';
import { catalogSource, Olm } from '../olm/_olm';
import { condition } from './_kit';

export default scenario({
  title: 'A Subscription asks for a channel that its healthy catalog does not have',
  source: 'https://github.com/Kuadrant/authorino-operator/issues/211',
  async stage(lab) {
    const [namespace] = await Promise.all([lab.namespace('authorino-operator'), lab.install('olm')]);
    const catalog = await catalogSource(lab, namespace, 'operatorhubio-catalog', 'READY', {
      image: 'quay.io/kuadrant/authorino-operator-catalog:latest',
      displayName: 'Authorino Operator',
    });
    await lab.workload({
      name: 'operatorhubio-catalog-8lq2x',
      namespace,
      kind: 'Pod',
      image: catalog.spec.image,
      container: { name: 'registry-server' },
      labels: { 'olm.catalogSource': 'operatorhubio-catalog' },
    });
    const olm = await Olm.in(lab, namespace, catalog);
    const message =
      'constraints not satisfiable: no operators found in channel alpha of package authorino-operator in the catalog referenced by subscription authorino-operator, subscription authorino-operator exists';
    const conditions = [
      condition(
        'CatalogSourcesUnhealthy',
        'False',
        'AllCatalogSourcesHealthy',
        'all available catalogsources are healthy',
      ),
      { type: 'ResolutionFailed', status: 'True', reason: 'ConstraintsNotSatisfiable', message },
    ];
    const subscription = await olm.subscription(
      'authorino-operator',
      { conditions },
      { channel: 'alpha', installPlanApproval: 'Automatic' },
    );
    return { roots: [{ object: refTo(subscription), says: [/channel/i, /alpha/] }] };
  },
});
