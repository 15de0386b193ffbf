import { PROBE_PATH } from '@/lib/logs/meanings';
import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import type { NetworkPolicy } from '@/lib/snapshot/schemas/network';
import { matches } from '@/lib/snapshot/selectors';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present, sortBy } from '@/lib/text/collections';
import { latest } from '@/lib/text/time';
import { excerpt, listOf } from '@/lib/text/words';
import type { Evidence } from '../finding';
import type { Model } from '../scene';
import { obstacleIn } from './call-errors';
import { resolvePort } from './endpoints';
import { type BackendCheck, registrationsInWords } from './impact';
import { apiAnswers, type Inspection, type Server } from './inspection';
import { handshakeEvidence } from './listeners';
import { panicsOnOurProbe } from './panics';

const NETWORK_ERROR =
  /no answer|timeout|timed out|deadline exceeded|no route to host|unreachable|connection refused|connection reset|proxy error|\bEOF\b/i;

export function pathEvidence(model: Model, { backend: { service }, path }: Inspection): Evidence[] {
  const reply = path && foundValue(path);
  if (!reply || !service) return [];
  const url = `/api/v1/namespaces/${service.namespace}/services/https:${service.name}:${service.port}/proxy${PROBE_PATH}`;
  const text = reply.reached ? `The backend answered (${reply.detail}).` : reply.detail;
  return [
    {
      source: "The API server's own path",
      text,
      command: model.kubectl.run(undefined, 'get', '--raw', url, '--request-timeout=10s'),
    },
  ];
}

/** The policies that keep the API server from a pod's port. It is not a pod, so no pod or namespace selector surely admits it. */
export function blockingPolicies(
  model: Model,
  { pod, port }: Server,
): { policies: NetworkPolicy[]; portIsOpenToPods: boolean } | undefined {
  const policies = model.view
    .list(Kinds.NetworkPolicy, namespaceOf(pod))
    .items.filter(
      ({ spec }) =>
        (spec.policyTypes.length === 0 || spec.policyTypes.includes('Ingress')) &&
        matches(spec.podSelector, pod.metadata.labels),
    );
  const forPort = policies
    .flatMap(({ spec }) => spec.ingress)
    .filter(
      ({ ports }) =>
        ports.length === 0 ||
        ports.some((entry) => {
          const from = resolvePort(pod, entry.port);
          return (
            (entry.protocol ?? 'TCP') === 'TCP' &&
            (entry.port === undefined || (from !== undefined && from <= port && port <= (entry.endPort ?? from)))
          );
        }),
    );
  const admits = forPort.some(({ from }) => from.length === 0 || from.some(({ ipBlock }) => ipBlock));
  if (pod.spec.hostNetwork || policies.length === 0 || admits) return undefined;
  return {
    policies: sortBy(
      policies,
      ({ spec }) => spec.ingress.length === 0,
      ({ metadata }) => metadata.name,
    ),
    portIsOpenToPods: forPort.length > 0,
  };
}

export const networkPolicy: BackendCheck = (model, inspection) => {
  const { backend, servers, path, failedCalls } = inspection;
  const [server] = servers;
  const blocking = server && blockingPolicies(model, server);
  const policy = blocking?.policies[0];
  const reply = path && foundValue(path);
  const isSeen = reply
    ? !reply.reached && NETWORK_ERROR.test(reply.detail) && !obstacleIn(reply.detail)
    : failedCalls.some(({ cause }) => !cause || NETWORK_ERROR.test(cause));
  // Not every network plugin enforces policies, and some count the control plane as a pod.
  if (!server || !policy || apiAnswers(inspection) || (!isSeen && (reply || blocking.portIsOpenToPods)))
    return undefined;
  const allowed = policy.spec.ingress.flatMap(({ ports }) => ports.map((entry) => entry.port ?? 'any'));
  const why = blocking.portIsOpenToPods
    ? `admits only other pods to port ${server.port}`
    : `does not admit pod port ${server.port}${allowed.length > 0 ? ` (only ${listOf(allowed)})` : ''}`;
  const rule = { ports: [{ protocol: 'TCP', port: server.port }] };
  return {
    code: 'webhook/network-policy',
    object: refOf(policy),
    variant: String(server.port),
    likely: !isSeen,
    summary: `${titleOf(policy)} ${why}, so the API server's calls to ${registrationsInWords(backend)} are dropped.`,
    since: lastEdited(policy),
    transient: true,
    evidence: [
      model.fact(
        policy,
        `It selects ${server.pod.metadata.name}. Policies are matched against the pod's port ${server.port}, and not the Service's port ${backend.service?.port}.`,
      ),
      ...pathEvidence(model, inspection),
    ],
    fix: {
      summary: `Admit TCP ${server.port}. This opens that port on every pod that the policy selects; add an ipBlock to narrow it to the control plane.`,
      commands: [model.kubectl.addPolicyRule(policy, 'ingress', rule)],
      edits: policy,
    },
  };
};

/** The pod answers through the kubelet and not on the API server's own path, so what lies between them is at fault. */
export const networkBetween: BackendCheck = (model, inspection) => {
  const { backend, servers, path, service: read } = inspection;
  const [reply, service, server] = [path && foundValue(path), read && foundValue(read), servers[0]];
  if (!service || !reply || reply.reached || apiAnswers(inspection) || panicsOnOurProbe(model, inspection))
    return undefined;
  const obstacle = [reply.detail, ...inspection.failedCalls.map(({ cause }) => cause)].map(obstacleIn).find(present);
  if (!obstacle && !NETWORK_ERROR.test(reply.detail)) return undefined;
  const podAnswers = servers.length > 0 && servers.every(({ handshake }) => foundValue(handshake)?.outcome === 'tls');
  const port = server?.port ?? inspection.endpoints.find(({ ready }) => ready)?.port;
  const verdict = podAnswers
    ? 'although the pod answers through port-forward, so the network between the control plane and the pod is at fault'
    : 'and the pod itself could not be probed';
  return {
    code: 'webhook/unreachable',
    object: refOf(service),
    variant: String(backend.service?.port),
    // Which device drops the packets cannot be seen from here.
    likely: true,
    summary: `The API server cannot reach ${registrationsInWords(backend)} on pod port ${port} (${excerpt(reply.detail, 90)})${obstacle ? `: ${obstacle.why}` : `, ${verdict}`}.`,
    since: latest([service.metadata.creationTimestamp, server && podStart(server.pod)]),
    transient: true,
    evidence: [
      ...pathEvidence(model, inspection),
      ...servers.slice(0, 2).map((each) => handshakeEvidence(model, each)),
    ],
    fix: {
      summary:
        obstacle?.advice ??
        `${podAnswers ? '' : `Check that the pod listens on ${port}. `}Check the firewall or security group from the control plane to the nodes for TCP ${port}; private clusters often allow only 443 and 10250. Then check the network plugin's own policies, and konnectivity if it is used. A managed control plane cannot reach an overlay network at all: there, use hostNetwork.`,
      commands: pathEvidence(model, inspection).flatMap(({ command }) => command ?? []),
    },
  };
};
