import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { use, useEffect, useRef } from 'react';
import type { PageData, PageName } from '@/lib/pages';
import type { FleetData } from '@/lib/pages/fleet';
import type { PageQuery } from '@/lib/pages/moment';
import type { ResourceData } from '@/lib/pages/resource';
import { urls } from '@/lib/report/urls';
import { fetchJson } from './fetch';
import { RevisionsContext } from './provider';

export interface PageProps<N extends PageName> {
  initial: PageData<N>;
  /** What the server rendered it with. */
  query: PageQuery;
}

export interface Live<T> {
  data: T;
  /** Set while our own server is gone: why. The data is then the last that it sent. */
  lost?: string;
}

/** Keeps ages current where nothing changes, and the title and icon of a hidden tab, which has no stream. */
const POLL_MS = 15_000;

/** Starts from what the server rendered, and fetches anew whenever a revision says that it may have changed. */
function useLive<T extends object>(
  key: unknown[],
  path: string,
  initial: T,
  cluster?: string,
  rendered?: number,
): Live<T> {
  const { byCluster, outages } = use(RevisionsContext);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: key,
    queryFn: ({ signal }) => fetchJson<T>(path, signal),
    initialData: initial,
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  const revision = cluster ? (byCluster?.[cluster] ?? rendered) : JSON.stringify(byCluster);
  const stamp = `${outages} ${revision}`;
  const fetchedFor = useRef(`0 ${rendered}`);
  // One fetch at a time, and never cancelled: on a busy cluster, revisions can come faster than answers.
  useEffect(() => {
    if (isFetching || stamp === fetchedFor.current) return;
    fetchedFor.current = stamp;
    refetch();
  }, [stamp, isFetching, refetch]);
  return { data: data as T, lost: error?.message };
}

export function usePage<N extends PageName>(name: N, { initial, query }: PageProps<N>): Live<PageData<N>> {
  const { cluster, revision, asOf } = initial.frame;
  // The finding that is open now, so that its story is told if it is resolved while it is being read.
  const finding = useSearchParams().get('finding') ?? undefined;
  const path = urls.api(cluster.id, `pages/${name}`, { ...query, finding });
  return useLive([cluster.id, name, query, asOf], path, initial, cluster.id, revision);
}

export function useResourcePage(initial: ResourceData, query: PageQuery): Live<ResourceData> {
  const { cluster, revision, asOf } = initial.frame;
  const path = urls.api(cluster.id, 'pages/resource', query);
  return useLive([cluster.id, 'resource', query, asOf], path, initial, cluster.id, revision);
}

export function useFleet(initial: FleetData, at?: string): Live<FleetData> {
  return useLive(['fleet', at], urls.fleetApi('fleet', { at }), initial);
}
