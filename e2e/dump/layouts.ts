import yaml from 'js-yaml';
import { groupBy } from '@/lib/text/collections';
import type { Files } from './files';

// biome-ignore lint/suspicious/noExplicitAny: any Kubernetes object
type Manifest = Record<string, any>;

/** What a collector could take from a cluster. Each log line starts with the kubelet's time. */
export interface Capture {
  at: Date;
  objects: Manifest[];
  logs: { namespace: string; pod: string; container: string; previous: boolean; text: string }[];
}

export const toYaml = (value: unknown) =>
  yaml.dump(value, { sortKeys: true, noArrayIndent: true, noRefs: true, lineWidth: -1 });
export const listOf = (items: Manifest[], kind = '', apiVersion = 'v1') => ({
  apiVersion,
  items,
  kind: `${kind}List`,
  metadata: {},
});

const groupOf = ({ apiVersion }: Manifest): string => apiVersion.replace(/\/?v[^/]*$/, '');
const pluralOf = ({ kind }: Manifest): string =>
  kind
    .toLowerCase()
    .replace(/(?<!endpoint)s$/, 'se')
    .replace(/y$/, 'ie')
    .replace(/s?$/, 's');
const resourceOf = (object: Manifest) => [pluralOf(object), groupOf(object)].filter(Boolean).join('.');
const withoutTimes = (text: string) => text.replace(/^\S+ /gm, '');
const isCustom = (object: Manifest) => /\./.test(groupOf(object)) && !groupOf(object).endsWith('.k8s.io');

function namespacesIn({ objects }: Capture): string[] {
  return [...new Set(objects.map(({ metadata }) => metadata.namespace))].filter(Boolean);
}

/** One typed list for each namespace and type, even an empty one. */
function typedLists(capture: Capture, types: string) {
  return namespacesIn(capture).flatMap((namespace) =>
    types.split(' ').map((type) => {
      const [, apiVersion, kind] = /^(.*)\/(\w+)$/.exec(type) ?? [];
      const items = capture.objects.filter((object) => object.kind === kind && object.metadata.namespace === namespace);
      return { namespace, type: { apiVersion, kind }, list: listOf(items, kind, apiVersion) };
    }),
  );
}

function elideSecret(object: Manifest): Manifest {
  if (object.kind !== 'Secret') return object;
  const data = Object.entries<string>(object.data ?? {}).map(([key, value]) => [
    key,
    /^(tls|ca|service-ca)\.crt$/.test(key) ? value : btoa(`${value.length} bytes long`),
  ]);
  return { ...object, data: Object.fromEntries(data) };
}

const WORKLOADS = 'v1/Pod v1/Service v1/Event apps/v1/Deployment apps/v1/DaemonSet';
const NAMESPACED = `${WORKLOADS} apps/v1/StatefulSet v1/Endpoints v1/ConfigMap discovery.k8s.io/v1/EndpointSlice`;

/** OpenShift's must-gather, had it inspected every namespace. It takes no RBAC, and of custom resources only OLM's. */
export function mustGather(capture: Capture): Files {
  const safe = { ...capture, objects: capture.objects.map(elideSecret) };
  const single = safe.objects.filter(
    (object) =>
      /^(Lease|APIService|Node|CustomResourceDefinition|\w+WebhookConfiguration)$/.test(object.kind) ||
      groupOf(object) === 'operators.coreos.com',
  );
  const folderOf = ({ metadata }: Manifest) =>
    metadata.namespace ? `namespaces/${metadata.namespace}` : 'cluster-scoped-resources';
  const files = [
    ['version', 'openshift/must-gather\n4.16.0\n'],
    ['timestamp', `${capture.at.toISOString().replace('T', ' ').replace('Z', '')} +0000 UTC m=+0.8\n`],
    ...typedLists(safe, `${NAMESPACED} v1/Secret`).map(({ namespace, type, list }) => [
      `namespaces/${namespace}/${groupOf(type) || 'core'}/${pluralOf(type)}.yaml`,
      `---\n${toYaml(list)}`,
    ]),
    ...single.map((object) => [
      `${folderOf(object)}/${groupOf(object) || 'core'}/${pluralOf(object)}/${object.metadata.name}.yaml`,
      toYaml(object),
    ]),
    ...capture.logs.map(({ namespace, pod, container, previous, text }) => [
      `namespaces/${namespace}/pods/${pod}/${container}/${container}/logs/${previous ? 'previous' : 'current'}.log`,
      text,
    ]),
  ];
  return Object.fromEntries(
    files.map(([path, content]) => [`must-gather.local.1/quay-io-image-sha256-0f/${path}`, content]),
  );
}

/** The Scylla operator's must-gather, with `--all-resources`. */
export function scyllaMustGather({ objects, logs }: Capture): Files {
  const files = [
    ...objects
      .filter(({ kind }) => kind !== 'Secret')
      .map((object) => {
        const { namespace, name } = object.metadata;
        return [
          `${namespace ? `namespaces/${namespace}` : 'cluster-scoped'}/${resourceOf(object)}/${name}.yaml`,
          toYaml(object),
        ];
      }),
    ...logs.map(({ namespace, pod, container, previous, text }) => [
      `namespaces/${namespace}/pods/${pod}/${container}.${previous ? 'previous' : 'current'}`,
      text,
    ]),
  ];
  return Object.fromEntries(files.map(([path, content]) => [`scylla-operator-must-gather-x7k2p/${path}`, content]));
}

const BUNDLED_CLUSTER_WIDE = {
  Node: 'nodes',
  Namespace: 'namespaces',
  CustomResourceDefinition: 'custom-resource-definitions',
  ClusterRole: 'clusterroles',
  ClusterRoleBinding: 'clusterrolebindings',
  ValidatingWebhookConfiguration: 'validating-webhook-configurations',
  MutatingWebhookConfiguration: 'mutating-webhook-configurations',
};

/** A troubleshoot.sh support bundle, with its default collector: logs only of pods that are not ready. */
export function supportBundle(capture: Capture): Files {
  const { objects, logs } = capture;
  const rbac = 'rbac.authorization.k8s.io/v1';
  const types = `${NAMESPACED} v1/ServiceAccount coordination.k8s.io/v1/Lease ${rbac}/Role ${rbac}/RoleBinding`;
  const unready = objects
    .filter(({ kind, status }) => kind === 'Pod' && status?.containerStatuses?.some(({ ready }: Manifest) => !ready))
    .map(({ metadata }) => metadata.name);
  const files = [
    ...Object.entries(BUNDLED_CLUSTER_WIDE).map(([kind, name]) => [
      `${name}.json`,
      { items: objects.filter((object) => object.kind === kind) },
    ]),
    ...typedLists(capture, types).map(({ namespace, type, list }) => [`${pluralOf(type)}/${namespace}.json`, list]),
    ...groupBy(
      objects.filter(isCustom),
      (object) => `custom-resources/${[resourceOf(object), object.metadata.namespace].filter(Boolean).join('/')}.json`,
    ),
    ...logs
      .filter(({ pod }) => unready.includes(pod))
      .map(({ namespace, pod, container, previous, text }) => [
        `pods/logs/${namespace}/${pod}/${container}${previous ? '-previous' : ''}.log`,
        withoutTimes(text),
      ]),
  ];
  return Object.fromEntries(
    files.map(([path, content]) => [`support-bundle-2030-01-31T09_00_00/cluster-resources/${path}`, content]),
  );
}

/** `kubectl get KIND -A -o yaml` for every kind that has objects, and `kubectl logs` for every container. */
export function byHand({ objects, logs }: Capture): Files {
  return Object.fromEntries([
    ...[...groupBy(objects, resourceOf)].map(([resource, items]) => [`${resource}.yaml`, toYaml(listOf(items))]),
    ...logs.map(({ namespace, pod, container, previous, text }) => [
      `logs/${namespace}_${pod}_${container}${previous ? '.previous' : ''}.log`,
      withoutTimes(text),
    ]),
  ]);
}

export const LAYOUTS = { mustGather, scyllaMustGather, supportBundle, byHand };
