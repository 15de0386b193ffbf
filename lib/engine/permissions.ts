import type { Model } from '@/lib/model/model';
import { countedWebhooks } from '@/lib/model/webhooks/counters';
import { Kinds, KNOWN_KINDS } from '@/lib/snapshot/kinds';
import type { ReadRequest } from '@/lib/snapshot/requests';
import { isProbe, isQuery } from '@/lib/snapshot/requests';
import { groupBy, present, sortBy, unique } from '@/lib/text/collections';

/** The Helm chart's `rbac` values: what is granted beyond its base role. */
export interface OptIns {
  secretNamespaces: string[];
  podLogs: boolean;
  probeNamespaces: string[];
  apiServerMetrics: boolean;
  customResourceGroups: string[];
}

interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

/** The chart's base role: every kind that the code knows by name, apart from Secrets. */
export function baseRules(): Rule[] {
  const byGroup = groupBy(
    KNOWN_KINDS.filter((kind) => kind !== Kinds.Secret),
    ({ group }) => group,
  );
  return sortBy(byGroup, ([group]) => group).map(([group, kinds]) => ({
    apiGroups: [group],
    resources: unique(kinds.map(({ plural }) => plural)).sort(),
    verbs: ['get', 'list', 'watch'],
  }));
}

function optInsFor(requests: ReadRequest[]): OptIns {
  const queries = requests.filter(isQuery);
  const probesUnder = (value: keyof OptIns) =>
    requests.filter(isProbe).filter(({ definition }) => definition.chartValue === value);
  const sorted = (names: (string | undefined)[]) => unique(names.filter(present)).sort();
  const isInBaseRole = ({ kind }: (typeof queries)[number]) =>
    KNOWN_KINDS.some(({ group, plural }) => group === kind.group && plural === kind.plural);
  return {
    secretNamespaces: sorted(
      queries.filter(({ kind }) => kind.id === Kinds.Secret.id).map(({ namespace }) => namespace),
    ),
    podLogs: probesUnder('podLogs').length > 0,
    probeNamespaces: sorted(probesUnder('probeNamespaces').map(({ namespace }) => namespace)),
    apiServerMetrics: probesUnder('apiServerMetrics').length > 0,
    customResourceGroups: sorted(queries.filter((query) => !isInBaseRole(query)).map(({ kind }) => kind.group)),
  };
}

/** The values under which the chart can read all that this diagnosis asked for. */
export function optInsOf(model: Model): OptIns {
  const optIns = optInsFor([...model.view.requests.values()]);
  // A backend that is down is not probed now, and will be once it is back. The same goes for a pod's log.
  const backends = model.inventory.backends.flatMap(({ backend }) => backend.service?.namespace ?? []);
  // A server reads the counters of webhook calls, though a single check seldom does.
  const apiServerMetrics = model.inventory.backends.some(({ backend }) => countedWebhooks(backend).length > 0);
  return {
    ...optIns,
    podLogs: true,
    apiServerMetrics,
    probeNamespaces: unique([...optIns.probeNamespaces, ...backends]).sort(),
  };
}

/** The Secrets that this diagnosis asked for, by namespace. A missing one is among them: only a 404 shows that it is missing. */
export function secretNamesOf({ view }: Model): Record<string, string[]> {
  const secrets = [...view.requests.values()].filter(isQuery).filter(({ kind }) => kind.id === Kinds.Secret.id);
  const byNamespace = sortBy(
    groupBy(secrets, ({ namespace = '' }) => namespace),
    ([namespace]) => namespace,
  );
  return Object.fromEntries(
    byNamespace.map(([namespace, own]) => [namespace, unique(own.flatMap(({ name }) => name ?? [])).sort()]),
  );
}

/** What to add to the chart's values so that these wants are granted, as Helm's `--set` takes it. */
export function chartValueFor(requests: ReadRequest[]): string | undefined {
  const [name, value] = Object.entries(optInsFor(requests)).find(([, each]) => each === true || each.length > 0) ?? [];
  return name && `rbac.${name}=${value === true ? value : `{${value.join(',')}}`}`;
}
