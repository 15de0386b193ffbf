import type { ComponentType, ReactNode } from 'react';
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
function decoded(segment: string): string {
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

type Segments<Name extends string> = Record<Name | 'cluster', string>;

/** A page beneath `/c/<id>`. `draw` gets the cluster that the id or an alias names, and the path's decoded segments. */
export function inCluster<Name extends string = never>(
  draw: (monitor: ClusterMonitor, query: PageQuery, segments: Segments<Name>) => ReactNode | Promise<ReactNode>,
) {
  return async (props: RouteProps<Segments<Name>>) => {
    const encoded = Object.entries<string>(await props.params);
    const segments = Object.fromEntries(encoded.map(([name, text]) => [name, decoded(text)])) as Segments<Name>;
    const query = await queryFrom(props);
    const monitor = currentFleet().find(segments.cluster, query.alias);
    return monitor ? draw(monitor, query, segments) : <UnknownCluster id={segments.cluster} initial={loadFleet({})} />;
  };
}

/** Such a page, rendered here with its data, and then kept current by the browser. */
export function clusterPage<N extends PageName>(name: N, View: ComponentType<PageProps<N>>) {
  return inCluster((monitor, query) => <View initial={loaders().pageData(monitor, name, query)} query={query} />);
}
