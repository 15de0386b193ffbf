import { redirect } from 'next/navigation';
import { inCluster } from '@/app/load';
import { OperatorPage } from '@/components/operator/operator-page';
import { loaders } from '@/lib/monitor/handoff';
import { urls } from '@/lib/report/urls';

export default inCluster<'namespace' | 'name'>((monitor, query, { cluster, namespace, name }) => {
  const operator = `${namespace}/${name}`;
  const data = loaders().pageData(monitor, 'operator', { ...query, operator });
  const id = data.known?.operator.id ?? operator;
  if (id !== operator) redirect(urls.operator(cluster, id, query));
  // The tab is settled here, so that it does not change under the reader as findings come and go.
  return <OperatorPage initial={data} query={{ ...query, operator, tab: data.known?.tab ?? query.tab }} />;
});
