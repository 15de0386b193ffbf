import { BlockList, isIP } from 'node:net';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import type { NetworkPolicy } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { labelSelector, matches } from '@/lib/snapshot/selectors';
import { present, sortBy, unique } from '@/lib/text/collections';
import { capitalise } from '@/lib/text/words';
import type { Model } from '../model';
import { resolvePort } from '../webhooks/endpoints';
import { ownerOfPod } from './owners';

type Policy = NetworkPolicy['spec'];
type Peer = Policy['egress'][number]['to'][number];

/** The other end of a connection, as a NetworkPolicy sees it. */
export interface PolicyPeer {
  name: string;
  protocols: string[];
  ports: number[];
  /** Whether a rule of a policy in this namespace that names this peer could mean it. */
  isAmong(peer: Peer, namespace: string): boolean;
  /** Resolves a rule's named port. Without it, a name may be any port. */
  pod?: Pod;
}

export function isWithin(address: string, cidr = ''): boolean {
  const [base = '', bits] = cidr.split('/');
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
  if (!isIP(address) || isIP(base) !== isIP(address) || !(Number(bits) <= (family === 'ipv6' ? 128 : 32))) return false;
  const block = new BlockList();
  block.addSubnet(base, Math.abs(Math.trunc(Number(bits))), family);
  return block.check(address, family);
}

/** Policies see the API server's own address and port, and not those of the Service that pods dial. */
export function apiServerEndpoint({ view }: Model): PolicyPeer & { address?: string } {
  const { items } = view.list(
    Kinds.EndpointSlice,
    'default',
    labelSelector({ 'kubernetes.io/service-name': 'kubernetes' }),
  );
  const addresses = items.flatMap(({ endpoints }) => endpoints.flatMap((endpoint) => endpoint.addresses));
  const ports = unique(items.flatMap((slice) => slice.ports.map(({ port }) => port).filter(present)));
  const covers = (cidr: string | undefined, except: string[]) =>
    addresses.length === 0 ||
    addresses.some((address) => isWithin(address, cidr) && !except.some((hole) => isWithin(address, hole)));
  return {
    name: 'the API server',
    protocols: ['TCP'],
    ports: ports.length > 0 ? ports : [443, 6443],
    isAmong: ({ ipBlock }) => ipBlock !== undefined && covers(ipBlock.cidr, ipBlock.except),
    address: addresses[0] && `${addresses[0]}:${ports[0]}`,
  };
}

/** OpenShift's DNS pods listen on 5353. */
export const DNS_ENDPOINT: PolicyPeer = {
  name: 'DNS',
  protocols: ['UDP', 'TCP'],
  ports: [53, 5353],
  isAmong: ({ ipBlock, namespaceSelector }) => ipBlock !== undefined || namespaceSelector !== undefined,
};

export function outsideEndpoint(host: string, port: number): PolicyPeer {
  const isAmong = ({ ipBlock }: Peer) => ipBlock !== undefined && (!isIP(host) || isWithin(host, ipBlock.cidr));
  return { name: host, protocols: ['TCP'], ports: [port], isAmong };
}

export function namespaceLabelsOf({ view }: Model, name: string): Record<string, string> {
  return { ...view.find(Kinds.Namespace, undefined, name)?.metadata.labels, 'kubernetes.io/metadata.name': name };
}

/** `port` is the server's, whichever end this pod is. */
export function podEndpoint(model: Model, pod: Pod, port: number): PolicyPeer {
  const isAmong = ({ ipBlock, podSelector, namespaceSelector }: Peer, namespace: string) =>
    ipBlock
      ? isWithin(pod.status.podIP ?? '', ipBlock.cidr)
      : (namespaceSelector
          ? matches(namespaceSelector, namespaceLabelsOf(model, namespaceOf(pod)))
          : namespace === namespaceOf(pod)) &&
        (!podSelector || matches(podSelector, pod.metadata.labels));
  return { name: titleOf(ownerOfPod(model, pod)), protocols: ['TCP'], ports: [port], isAmong, pod };
}

/** The policy to change, if those that select a pod admit no traffic in this direction with that endpoint. */
export function policyAgainst(
  model: Model,
  pod: Pod,
  direction: 'ingress' | 'egress',
  other: PolicyPeer,
): NetworkPolicy | undefined {
  const namespace = namespaceOf(pod);
  const types = ({ policyTypes }: Policy) => (policyTypes.length > 0 ? policyTypes : ['Ingress']);
  const policies = model.view
    .list(Kinds.NetworkPolicy, namespace)
    .items.filter(
      ({ spec }) => types(spec).includes(capitalise(direction)) && matches(spec.podSelector, pod.metadata.labels),
    );
  const server = direction === 'ingress' ? pod : other.pod;
  const opens = ({ protocol = 'TCP', port, endPort }: Policy['egress'][number]['ports'][number]) => {
    const from = server ? resolvePort(server, port) : typeof port === 'number' ? port : undefined;
    const isAny = port === undefined || (from === undefined && !server);
    const isInRange = (wanted: number) => from !== undefined && from <= wanted && wanted <= (endPort ?? from);
    return protocol === other.protocols[0] && (isAny || other.ports.some(isInRange));
  };
  const admits = policies
    .flatMap(({ spec }) =>
      spec[direction].map((rule) => ({ ports: rule.ports, peers: 'to' in rule ? rule.to : rule.from })),
    )
    .some(
      ({ ports, peers }) =>
        (peers.length === 0 || peers.some((peer) => other.isAmong(peer, namespace))) &&
        (ports.length === 0 || ports.some(opens)),
    );
  if (pod.spec.hostNetwork || admits) return undefined;
  // The rule belongs with the others that were written for these pods, and not in a default deny.
  return sortBy(
    policies,
    ({ spec }) => spec[direction].length === 0,
    ({ metadata }) => metadata.name,
  )[0];
}
