import { refTo, scenario, zap } from '@/e2e/lab';

export default scenario({
  title: 'A chart installed for one namespace admits a database in another, and never builds it',
  source: 'https://github.com/cloudnative-pg/cloudnative-pg/issues/7928',
  async stage(lab) {
    const home = lab.name('cnpg-single');
    const operator = await lab.operator({
      name: 'cnpg-cloudnative-pg',
      namespace: home,
      image: 'ghcr.io/cloudnative-pg/cloudnative-pg:1.26.0',
      crd: { group: 'postgresql.cnpg.io', kind: 'Cluster' },
      webhook: true,
      container: {
        args: ['controller', '--leader-elect', '--config-map-name=cnpg-controller-manager-config'],
        env: [
          { name: 'OPERATOR_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } },
          { name: 'WATCH_NAMESPACE', value: home },
        ],
      },
    });
    const [name, namespace] = ['test-pgcluster', await lab.namespace('pg-test')];
    const spec = { instances: 3, storage: { size: '1Gi' } };
    const cluster = await operator.resource(name, { metadata: { namespace }, spec, status: undefined });
    for (const message of ['Defaulting for Cluster', 'Validation for Cluster upon creation'])
      operator.log(zap('info', message, { logger: 'cluster-resource', version: 'v1', name, namespace }));
    return {
      roots: [
        {
          code: 'reconcile/out-of-scope',
          object: operator.ref,
          alsoAt: [refTo(cluster)],
          says: ['WATCH_NAMESPACE'],
          fix: [`Add ${namespace} to`, 'WATCH_NAMESPACE'],
        },
      ],
      async repair() {
        await lab.api.delete(cluster);
        await operator.resource(name, { spec });
      },
    };
  },
});
