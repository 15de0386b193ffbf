import { redirect } from 'next/navigation';
import { decoded, loadFleet, queryFrom, type RouteProps } from '@/app/load';
import { OperatorPage } from '@/components/operator/operator-page';
import { UnknownCluster } from '@/components/pages/unknown-cluster';
import { currentFleet, loaders } from '@/lib/monitor/handoff';
import { urls } from '@/lib/report/urls';

export default async function Page(props: RouteProps<{ cluster: string; namespace: string; name: string }>) {
  const params = await props.params;
  const cluster = decoded(params.cluster);
  const operator = decoded(`${params.namespace}/${params.name}`);
  const query = await queryFrom(props);
  const monitor = currentFleet().find(cluster, query.alias);
  if (!monitor) return <UnknownCluster id={cluster} initial={loadFleet({})} />;

  const data = loaders().pageData(monitor, 'operator', { ...query, operator });
  const id = data.known?.operator.id ?? operator;
  if (id !== operator) redirect(urls.operator(cluster, id, query));
  // The tab is settled here, so that it does not change under the reader as findings come and go.
  return <OperatorPage initial={data} query={{ ...query, operator, tab: data.known?.tab ?? query.tab }} />;
}
