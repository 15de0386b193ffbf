import { Kinds, KNOWN_KINDS } from '@/lib/snapshot/kinds';
import type { ReadRequest } from '@/lib/snapshot/requests';
import { groupBy, present, sortBy, unique } from '@/lib/text/collections';
import type { Diagnosis } from './diagnose';

/** The Helm chart's `rbac` values: what is granted beyond its base role. */
export interface OptIns {
  secretNamespaces: string[];
  probeNamespaces: string[];
  apiServerMetrics: boolean;
  customResourceGroups: string[];
}

interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

/** The chart's base role: every kind that the code knows by name, apart from Secrets, and logs. */
export function baseRules(): Rule[] {
  const byGroup = groupBy(
    KNOWN_KINDS.filter((kind) => kind !== Kinds.Secret),
    ({ group }) => group,
  );
  const reads = sortBy(byGroup, ([group]) => group).map(([group, kinds]) => ({
    apiGroups: [group],
    resources: unique(kinds.map(({ plural }) => plural)).sort(),
    verbs: ['get', 'list', 'watch'],
  }));
  return [...reads, { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] }];
}

function optInsFor(requests: ReadRequest[]): OptIns {
  const queries = requests.filter((request) => request.type === 'objects');
  const sorted = (names: (string | undefined)[]) => unique(names.filter(present)).sort();
  const isInBaseRole = ({ kind }: (typeof queries)[number]) =>
    KNOWN_KINDS.some(({ group, plural }) => group === kind.group && plural === kind.plural);
  return {
    secretNamespaces: sorted(queries.filter(({ kind }) => kind === Kinds.Secret).map(({ namespace }) => namespace)),
    probeNamespaces: sorted(
      requests.map((request) =>
        request.type === 'handshake' || request.type === 'path' ? request.namespace : undefined,
      ),
    ),
    apiServerMetrics: requests.some(({ type }) => type === 'counters'),
    customResourceGroups: sorted(queries.filter((query) => !isInBaseRole(query)).map(({ kind }) => kind.group)),
  };
}

/** The values under which the chart can read all that this diagnosis asked for. */
export function optInsOf({ model }: Diagnosis): OptIns {
  const optIns = optInsFor([...model.view.requests.values()]);
  // A backend that is down is not probed now, and will be once it is back.
  const backends = model.inventory.backends.flatMap(({ backend }) => backend.service?.namespace ?? []);
  return { ...optIns, probeNamespaces: unique([...optIns.probeNamespaces, ...backends]).sort() };
}

/** What to add to the chart's values so that these wants are granted, as Helm's `--set` takes it. */
export function chartValueFor(requests: ReadRequest[]): string | undefined {
  const [name, value] = Object.entries(optInsFor(requests)).find(([, each]) => each === true || each.length > 0) ?? [];
  return name && `rbac.${name}=${value === true ? value : `{${value.join(',')}}`}`;
}
