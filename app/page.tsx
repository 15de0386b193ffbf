import { redirect } from 'next/navigation';
import { queryFrom, type RouteProps } from '@/app/load';
import { currentFleet } from '@/lib/monitor/handoff';
import { urls } from '@/lib/report/urls';

export default async function Page(props: RouteProps) {
  const query = await queryFrom(props);
  const { clusters, unreachable } = currentFleet().list();
  const only = clusters.length + unreachable.length === 1 ? clusters[0] : undefined;
  redirect(only ? urls.cluster(only.id, query) : urls.fleet(query));
}
