import { isIP } from 'node:net';
import { targetPortOf } from '@/lib/discovery/backends';
import { VAGUE } from '@/lib/errors/hints';
import { decidingCause, hasReason } from '@/lib/errors/parse';
import { Kinds } from '@/lib/snapshot/kinds';
import { isActive, isReady, keyOf, namespaceOf, type Ref } from '@/lib/snapshot/objects';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { isEmptySelector, labelSelector, matches } from '@/lib/snapshot/selectors';
import type { Read } from '@/lib/snapshot/snapshot';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present, sortBy, unique } from '@/lib/text/collections';
import { type Model, once } from '../model';
import { ownerOfPod } from '../pods/owners';
import { MAX_OBJECTS_FOLLOWED } from '../thresholds';
import { resolvePort } from '../webhooks/endpoints';
import { addressIn, namespaceOfError, type ObservedError } from './observed';

/** What the host in an error stands for. */
export type Destination = { host: string; port?: number } & (
  | { type: 'api-server' }
  | { type: 'localhost' }
  | { type: 'outside' }
  | { type: 'pod'; pod: Pod }
  | { type: 'service'; ref: Ref; read: Read<Service>; podName?: string }
);

export type ServiceDestination = Extract<Destination, { type: 'service' }>;

export const API_SERVER: Ref = { kind: 'Service', namespace: 'default', name: 'kubernetes' };

const API_PATH = /^\/(apis?(\/|$)|version|healthz|readyz)/;
const PRIVATE_ADDRESS =
  /^(10|127\.(?!0\.)|172\.(1[6-9]|2\d|3[01])|192\.168|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])|198\.1[89]|f[cd][\da-f]{2}:)/;

function byAddress(model: Model, error: ObservedError, host: string): { service?: Service; pod?: Pod } {
  const pod = model.view
    .known(Kinds.Pod)
    .find((each) => each.status.podIP === host && isActive(each) && !each.spec.hostNetwork);
  const isIt = ({ spec }: Service) => spec.clusterIP === host;
  const near = model.view.list(Kinds.Service, namespaceOfError(error));
  // Every Service is read only for an address that is known nowhere nearer.
  const mayBeFar = !pod && !near.unread && PRIVATE_ADDRESS.test(host);
  return {
    pod,
    service: near.items.find(isIt) ?? (mayBeFar ? model.view.list(Kinds.Service).items.find(isIt) : undefined),
  };
}

/** `[pod.]service.namespace.svc[.domain]`, `service.namespace`, or a bare name in the namespace of the pod that asks. */
function byName(model: Model, { reporter }: ObservedError, host: string) {
  const labels = host.split('.');
  const svc = labels.indexOf('svc');
  const isNamespace = (name: string | undefined) => model.view.find(Kinds.Namespace, undefined, name) !== undefined;
  const isShort = svc < 0 && labels.length <= 3 && isNamespace(labels.at(-1)) && labels.length > 1;
  const [namespace, name, podName] =
    labels.length === 1
      ? [reporter?.owner.metadata.namespace, host]
      : (svc > 1 ? labels.slice(0, svc) : isShort ? labels : []).toReversed();
  return namespace && name && model.view.inScope(namespace) ? { namespace, name, podName } : undefined;
}

export const destinationOf = once((model, error: ObservedError): Destination | undefined => {
  const address = addressIn(error.causes);
  if (!address) return undefined;
  const { host, port, path = '' } = address;
  if (/^(localhost|127\.0\.0\.\d+|::1)$/.test(host)) return { type: 'localhost', host, port };
  const isUsualPort = port === 443 || port === 6443;
  if (/^kubernetes\.default\b/.test(host) || (isIP(host) && (API_PATH.test(path) ? isUsualPort : port === 6443)))
    return { type: 'api-server', host, port };
  const { service, pod } = isIP(host) ? byAddress(model, error, host) : {};
  if (pod) return { type: 'pod', host, port, pod };
  const named = service
    ? { namespace: namespaceOf(service), name: service.metadata.name, podName: undefined }
    : !isIP(host) && byName(model, error, host);
  if (!named) return { type: 'outside', host, port };
  const ref = { kind: Kinds.Service.kind, namespace: named.namespace, name: named.name };
  if (keyOf(ref) === keyOf(API_SERVER)) return { type: 'api-server', host, port };
  return {
    type: 'service',
    host,
    port,
    ref,
    read: model.lookUp(Kinds.Service, ref.namespace, ref.name),
    podName: named.podName,
  };
});

/** What stands behind a Service. Undefined for one without a selector, whose endpoints somebody else keeps. */
export const backingOf = once((model, service: Service) => {
  const selector = labelSelector(service.spec.selector);
  if (isEmptySelector(selector)) return undefined;
  const namespace = namespaceOf(service);
  const { items, unread } = model.view.list(Kinds.Pod, namespace, selector);
  const pods = sortBy(items.filter(isActive), keyOf);
  const workloads = model.inventory.workloads
    .in(namespace)
    .filter(({ spec }) => matches(selector, spec.template.metadata.labels));
  const owners = unique([...workloads, ...pods.map((pod) => ownerOfPod(model, pod))]).slice(0, MAX_OBJECTS_FOLLOWED);
  return { selector, pods, unread, owners };
});

const DNS_SERVICES = [
  { namespace: 'kube-system', name: 'kube-dns' },
  { namespace: 'kube-system', name: 'coredns' },
  { namespace: 'kube-system', name: 'rke2-coredns-rke2-coredns' },
  { namespace: 'openshift-dns', name: 'dns-default' },
];

/** A pod on the host network gets the node's resolver, unless it asks for the cluster's. */
export function usesClusterDns({ spec: { dnsPolicy = 'ClusterFirst', hostNetwork } }: Pod): boolean {
  return dnsPolicy === 'ClusterFirstWithHostNet' || (dnsPolicy === 'ClusterFirst' && !hostNetwork);
}

export const clusterDnsOf = once((model): Service | undefined => {
  const at = ({ namespace, name }: (typeof DNS_SERVICES)[number]) =>
    model.view.get(Kinds.Namespace, undefined, namespace).state === 'absent'
      ? undefined
      : model.view.list(Kinds.Service, namespace).items.find(({ metadata }) => metadata.name === name);
  return DNS_SERVICES.map(at).find(present);
});

/** The pods behind a Service that a name stands for: all, or the one whose host name it starts with. */
export function podsNamedBy(model: Model, { read, podName }: ServiceDestination): Pod[] | undefined {
  const backing = read.state === 'found' ? backingOf(model, read.value) : undefined;
  if (!backing || backing.unread) return undefined;
  return backing.pods.filter((pod) => !podName || [pod.spec.hostname, pod.metadata.name].includes(podName));
}

/** A pod that a connection would reach, and the port on that pod. */
export function serverAt(model: Model, destination: Destination): { pod: Pod; port: number } | undefined {
  const { port } = destination;
  if (!port) return undefined;
  if (destination.type === 'pod') return { pod: destination.pod, port };
  const service = destination.type === 'service' ? foundValue(destination.read) : undefined;
  const pod = destination.type === 'service' ? podsNamedBy(model, destination)?.find(isReady) : undefined;
  const target =
    service && pod && (service.spec.clusterIP === 'None' ? port : resolvePort(pod, targetPortOf(service, port)));
  return pod && target ? { pod, port: target } : undefined;
}

/** Whether the packets got no answer at all, as when a policy drops them. */
export function isLostOnTheWay({ causes }: ObservedError): boolean {
  const { reason } = decidingCause(causes);
  const isOfRequest = hasReason(causes, 'deadline') && hasReason(causes, 'url') && VAGUE.has(reason);
  return reason === 'timeout' || reason === 'no-route' || isOfRequest;
}
