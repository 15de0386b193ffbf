import type { ClusterList, Finding } from './schema';

// Every URL comes from here. Links are shared and kept, so none of these may ever stop working.

type Query = Record<string, string | undefined>;

function url(segments: string[], query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]));
  return `/${segments.map(encodeURIComponent).join('/')}${search.size > 0 ? `?${search}` : ''}`;
}

export const urls = {
  home: (query?: Query) => url([], query),
  fleet: (query?: Query) => url(['fleet'], query),
  codes: () => url(['codes']),
  cluster: (cluster: string, query?: Query) => url(['c', cluster], query),
  /** A page of the whole cluster, such as `certificates`. */
  clusterPage: (cluster: string, page: string, query?: Query) => url(['c', cluster, page], query),
  operator: (cluster: string, operator: string, query?: Query) =>
    url(['c', cluster, 'operators', ...operator.split('/')], query),
  /** `type` is `<plural>.<group>`. */
  resource: (cluster: string, type: string, { namespace, name }: { namespace?: string; name: string }, query?: Query) =>
    url(['c', cluster, 'resources', type, namespace || '-', name], query),
  /** A finding that no operator owns is shown on the overview. */
  finding: (cluster: string, { id, operator }: Pick<Finding, 'id' | 'operator'>, at?: string): string =>
    operator ? urls.operator(cluster, operator, { finding: id, at }) : urls.cluster(cluster, { finding: id, at }),
  code: (code: string) => url(['codes', ...code.split('/')]),
  clusters: () => url(['api', 'v1', 'clusters']),
  /** A route of the whole process, such as `search`. */
  fleetApi: (route: string, query?: Query) => url(['api', 'v1', route], query),
  /** A route beneath a cluster, such as `report`. */
  api: (cluster: string, route: string, query?: Query) =>
    url(['api', 'v1', 'clusters', cluster, ...route.split('/').filter(Boolean)], query),
};

/** Where `/` leads: to the only cluster, or else to the fleet. */
export function firstPageOf({ clusters: [first, ...others], unreachable }: ClusterList, query?: Query): string {
  return first && others.length + unreachable.length === 0 ? urls.cluster(first.id, query) : urls.fleet(query);
}

/** The path and query of a link to one of our pages, whatever host, port or path prefix it was made on. */
export function localPart(link: string): string | undefined {
  const text = link.trim().replace(/^<|>$/g, '');
  const absolute = /^(https?:\/\/|\/)/i.test(text) ? text : `http://${text}`;
  if (!URL.canParse(absolute, 'http://localhost')) return undefined;
  const { pathname, search } = new URL(absolute, 'http://localhost');
  const page = /\/(c|codes)\/[^/].*$/.exec(pathname)?.[0];
  return page && page + search;
}
