import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: 'The operator ignores a resource outside its namespace, by a rule in its config file',
  source: 'https://github.com/Altinity/clickhouse-operator/issues/657',
  async stage(lab) {
    const crd = { group: 'clickhouse.altinity.com', kind: 'ClickHouseInstallation' };
    const operator = await lab.operator({ name: 'clickhouse-operator', namespace: 'clickhouse-system', crd, lock: [] });
    const metadata = { namespace: await lab.namespace('clickhouse') };
    const resource = await operator.resource('analytics', { metadata, status: undefined });
    return {
      roots: [{ code: 'reconcile/untouched', object: refOf(resource), narrowed: true, fix: ['watchNamespaces'] }],
      repair: () => operator.resource('analytics', { metadata }),
    };
  },
});
