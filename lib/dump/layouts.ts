import type { Ref } from '@/lib/snapshot/objects';
import { type Type, typeNamed } from './kinds';
import type { LogAddress } from './logs';

/** What a file's path says about the objects in it. */
export interface Place {
  layout?: 'inspect' | 'scylla' | 'troubleshoot' | 'rancher' | 'insights';
  namespace?: string;
  type?: Type;
  /** The file holds all objects of its kind in `namespace`, or in the cluster. */
  isWhole?: boolean;
}

const EXT = String.raw`\.(?:ya?ml|json)$`;
const PART = '[^/]+';
const NAMESPACE = `(?<namespace>${PART})`;
const RESOURCE = `(?<resource>${PART}?)`;
/** `apps/v1/`, `v1/`, or in early releases `kubernetes/`. */
const GROUP_VERSION = `(?:(?<group>${PART})/)?${PART}/`;
const INSIGHTS_FOLDERS = 'clusteroperator|node|crd|subscriptions|(?:validating|mutating)webhookconfigurations';

/** The first that matches wins. */
const PLACES: [Place['layout'], isWhole: boolean, pattern: string][] = [
  ['troubleshoot', true, `cluster-resources/custom-resources/${RESOURCE}/${NAMESPACE}${EXT}`],
  ['troubleshoot', true, `cluster-resources/custom-resources/${RESOURCE}${EXT}`],
  ['troubleshoot', true, `cluster-resources/${RESOURCE}/${NAMESPACE}${EXT}`],
  ['troubleshoot', true, `cluster-resources/${RESOURCE}${EXT}`],
  ['rancher', true, `yamls/namespaced/${NAMESPACE}/${GROUP_VERSION}${RESOURCE}${EXT}`],
  ['rancher', true, `yamls/cluster/${GROUP_VERSION}${RESOURCE}${EXT}`],
  ['insights', false, String.raw`config/(?<resource>pod)/${NAMESPACE}/${PART}\.json$`],
  ['insights', false, String.raw`config/(?<resource>${INSIGHTS_FOLDERS})/${PART}\.json$`],
  ['inspect', false, `cluster-scoped-resources/${PART}/${RESOURCE}/${PART}${EXT}`],
  ['inspect', true, `cluster-scoped-resources/${PART}/${RESOURCE}${EXT}`],
  ['scylla', false, `cluster-scoped/${RESOURCE}/${PART}${EXT}`],
  ['inspect', false, `namespaces/${NAMESPACE}/(?<resource>pods)/${PART}/${PART}${EXT}`],
  ['inspect', false, `namespaces/${NAMESPACE}/${PART}/${RESOURCE}/${PART}${EXT}`],
];

const PATTERNS = PLACES.map(([layout, isWhole, source]) => ({ layout, isWhole, pattern: new RegExp(`/${source}`) }));
/** `<group>/<plural>.yaml` for `oc adm inspect`, and `<plural[.group]>/<name>.yaml` for Scylla. */
const TWO_DEEP = new RegExp(`/namespaces/${NAMESPACE}/(?<first>${PART})/(?<second>${PART})${EXT}`);
const API_GROUP =
  /^(core|apps|batch|policy|autoscaling|extensions)$|^(?!\w+s\.)\w+\.|^(operators|events|apps)\.\w+\.\w+$/;

export function placeOf(path: string): Place {
  for (const { layout, isWhole, pattern } of PATTERNS) {
    const { namespace, resource, group } = pattern.exec(path)?.groups ?? {};
    if (resource) return { layout, isWhole, namespace, type: typeNamed(group ? `${resource}.${group}` : resource) };
  }
  const { namespace, first = '', second = '' } = TWO_DEEP.exec(path)?.groups ?? {};
  if (!namespace) return { type: typeNamed(path.slice(path.lastIndexOf('/') + 1)) };
  return API_GROUP.test(first)
    ? {
        layout: 'inspect',
        isWhole: true,
        namespace,
        type: typeNamed(first.includes('.') ? `${second}.${first}` : second),
      }
    : { layout: 'scylla', namespace, type: typeNamed(first) };
}

const POD = `(?<pod>${PART})`;
const CONTAINER = `(?<container>${PART}?)`;

const LOGS = [
  String.raw`namespaces/${NAMESPACE}/pods/${POD}/${CONTAINER}/${PART}/logs/(?<run>current|previous)(\.insecure)?\.log`,
  String.raw`namespaces/${NAMESPACE}/pods/${POD}/${CONTAINER}\.(?<run>current|previous|terminated)`,
  String.raw`cluster-resources/pods/logs/${NAMESPACE}/${POD}/${CONTAINER}(-(?<run>previous))?(?<!-logs-errors)\.log`,
  String.raw`config/pod/${NAMESPACE}/logs/${POD}/${CONTAINER}_(?<run>current|previous)\.log`,
  String.raw`namespaces/${NAMESPACE}/pods/${POD}/containers/${CONTAINER}/logs(-(?<run>previous))?/last-\d+-lines\.log`,
  // Rancher's current logs are found by their pod's name, like those saved by hand.
  String.raw`logs/${NAMESPACE}/${POD}/${CONTAINER}\.log\.(?<run>1)`,
].map((source) => new RegExp(`/${source}$`));

export function logAddressOf(path: string): LogAddress | undefined {
  const { namespace, pod, container, run } = LOGS.map((pattern) => pattern.exec(path)).find(Boolean)?.groups ?? {};
  const previous = run === 'previous' || run === '1';
  return namespace && pod && container ? { namespace, pod, container, previous } : undefined;
}

/** `oc adm inspect` writes each pod into its namespace's list, and again into a file of its own. */
export function podOfOwnFile(path: string): Ref | undefined {
  const [, namespace, name] = /\/namespaces\/([^/]+)\/pods\/([^/]+)\/\2\.yaml$/.exec(path) ?? [];
  return name ? { kind: 'Pod', namespace, name } : undefined;
}

const IGNORED = new RegExp(
  [
    // Left by archivers and tools.
    String.raw`/(__MACOSX|\.git|node_modules|\._[^/]*|\.DS_Store)(/|$)`,
    // Gigabytes in a real must-gather, and never an object or a container's latest log.
    '/(audit_logs|host_service_logs|network_logs|static-pods|etcd_info|insights-data|logs/rotated|monitoring/(prometheus|metrics))(/|$)',
    '/apiserver.openshift.io/apirequestcounts',
    '/cluster-resources/(auth-cani-list/|(groups|resources).json$)',
    // Insights' counts, which are named like lists, and the lines that it picks out of a log.
    String.raw`/config/(installplans|serviceaccounts)\.json$|/config/pod/.+/(errors|messages)\.log$`,
    String.raw`-logs-errors\.log$|\.(html|png|jpe?g|pdf|md|go|sh|pcap|db)$`,
  ].join('|'),
);

export function isIgnored(path: string): boolean {
  return IGNORED.test(path);
}

/** A file in which troubleshoot.sh lists what it failed to collect, with the resource that it is about. */
export function collectorErrorsAbout(path: string): string | undefined {
  return /\/cluster-resources\/(?:custom-resources\/)?([^/]+)-errors\.json$/.exec(path)?.[1];
}
