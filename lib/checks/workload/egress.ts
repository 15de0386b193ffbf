import { BlockList, isIP } from 'node:net';
import { silenceIn } from '@/lib/logs/silences';
import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { NetworkPolicy } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { labelSelector, matches } from '@/lib/snapshot/selectors';
import { present, sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { allComplaints, logEvidence, persists } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';

type Rule = NetworkPolicy['spec']['egress'][number];

interface Destination {
  name: string;
  protocols: string[];
  ports: number[];
  /** Whether a rule that names this peer could lead there. */
  isAmong(peer: Rule['to'][number]): boolean;
  caveat: string;
}

function isWithin(address: string, cidr = ''): boolean {
  const [base = '', bits] = cidr.split('/');
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
  if (!isIP(address) || isIP(base) !== isIP(address) || !(Number(bits) <= (family === 'ipv6' ? 128 : 32))) return false;
  const block = new BlockList();
  block.addSubnet(base, Math.abs(Math.trunc(Number(bits))), family);
  return block.check(address, family);
}

/** Policies see the API server's own address and port, and not those of the Service that pods dial. */
function apiServer({ view }: Model): Destination {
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
    caveat: `Policies are matched against the API server's own address and port${addresses[0] ? ` (${addresses[0]}:${ports[0]})` : ''}, and not those of its Service.`,
  };
}

/** OpenShift's DNS pods listen on 5353. */
const DNS: Destination = {
  name: 'DNS',
  protocols: ['UDP', 'TCP'],
  ports: [53, 5353],
  isAmong: ({ ipBlock, namespaceSelector }) => ipBlock !== undefined || namespaceSelector !== undefined,
  caveat: "The cluster's DNS runs in another namespace.",
};

function admits({ to, ports }: Rule, destination: Destination): boolean {
  const opens = ({ protocol = 'TCP', port, endPort }: Rule['ports'][number]) =>
    protocol === destination.protocols[0] &&
    (typeof port !== 'number' || destination.ports.some((wanted) => port <= wanted && wanted <= (endPort ?? port)));
  return (to.length === 0 || to.some(destination.isAmong)) && (ports.length === 0 || ports.some(opens));
}

function policyAgainst(model: Model, pod: Pod, destination: Destination): NetworkPolicy | undefined {
  const policies = model.view
    .list(Kinds.NetworkPolicy, namespaceOf(pod))
    .items.filter(({ spec }) => spec.policyTypes.includes('Egress') && matches(spec.podSelector, pod.metadata.labels));
  if (pod.spec.hostNetwork || policies.some(({ spec }) => spec.egress.some((rule) => admits(rule, destination))))
    return undefined;
  // The rule belongs with the others that were written for these pods, and not in a default deny.
  return sortBy(
    policies,
    ({ spec }) => spec.egress.length === 0,
    ({ metadata }) => metadata.name,
  )[0];
}

/** Not every network plugin enforces policies, so one counts only where the log shows the packets being lost. */
export const egressDenied: Check = function* (model) {
  const silent = allComplaints(model).flatMap((complaint) => {
    const silence = silenceIn(complaint.signature.message);
    return silence && persists(complaint) ? [{ complaint, silence }] : [];
  });
  for (const { complaint, silence } of uniqueBy(
    silent,
    (each) => `${titleOf(each.complaint.workload)} ${each.silence}`,
  )) {
    const { operator, workload, pod, signature, killed } = complaint;
    const destination = silence === 'dns' ? DNS : apiServer(model);
    const policy = policyAgainst(model, pod, destination);
    if (!policy) continue;
    const rule = {
      ports: destination.protocols.flatMap((protocol) => destination.ports.map((port) => ({ protocol, port }))),
    };
    const stopsIt = killed || silence === 'api-server';
    yield {
      code: 'workload/egress-denied',
      object: refOf(policy),
      variant: silence,
      operator,
      severity: stopsIt ? 'critical' : 'warning',
      summary: `${titleOf(policy)} keeps ${titleOf(workload)} from reaching ${destination.name}: no egress rule admits ${destination.protocols[0]} ${destination.ports.join(' or ')} there.`,
      since: toMs(lastEdited(policy)) > toMs(signature.first) ? lastEdited(policy) : signature.first,
      transient: true,
      evidence: [
        logEvidence(model, complaint),
        model.fact(policy, `It limits the egress of ${pod.metadata.name}. ${destination.caveat}`),
      ],
      breaks: [Link.egress(workload), ...(stopsIt ? [Link.leading(workload), Link.working(workload)] : [])],
      fix: {
        summary: `Admit egress to ${destination.name}. This opens those ports to any address, for every pod that the policy selects; name a peer in the rule to narrow it.`,
        commands: [model.kubectl.addPolicyRule(policy, 'egress', rule)],
        edits: policy,
      },
    };
  }
};
