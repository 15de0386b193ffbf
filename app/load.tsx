import type { ComponentType } from 'react';
import type { PageProps } from '@/components/live/use-page';
import { UnknownCluster } from '@/components/pages/unknown-cluster';
import { currentFleet, loaders } from '@/lib/monitor/handoff';
import type { ClusterMonitor } from '@/lib/monitor/types';
import type { PageName } from '@/lib/pages';
import type { PageQuery } from '@/lib/pages/moment';

export interface RouteProps<Params = object> {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function queryFrom({ searchParams }: RouteProps): Promise<PageQuery> {
  return Object.fromEntries(Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]]));
}

/** Next.js hands a page its segments still encoded. */
export function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function loadFleet(query: PageQuery) {
  const fleet = currentFleet();
  return loaders().fleetPage(fleet.monitors, fleet.list(), query);
}

/** A page beneath `/c/<id>`: rendered here with its data, and then kept current by the browser. */
export function clusterPage<N extends PageName>(name: N, View: ComponentType<PageProps<N>>) {
  return clusterPageWith((monitor, query) => loaders().pageData(monitor, name, query), View);
}

/** The same, for a page whose data may take more reading. */
export function clusterPageWith<T>(
  load: (monitor: ClusterMonitor, query: PageQuery) => T | Promise<T>,
  View: ComponentType<{ initial: T; query: PageQuery }>,
) {
  return async function Page(props: RouteProps<{ cluster: string }>) {
    const cluster = decoded((await props.params).cluster);
    const query = await queryFrom(props);
    const monitor = currentFleet().find(cluster, query.alias);
    if (!monitor) return <UnknownCluster id={cluster} initial={loadFleet({})} />;
    return <View initial={await load(monitor, query)} query={query} />;
  };
}
