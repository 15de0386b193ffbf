import type { Backend } from '@/lib/discovery/backends';
import { targetPortOf } from '@/lib/discovery/backends';
import type { Diagnosis } from '@/lib/engine/diagnose';
import type { LinkedProblem } from '@/lib/engine/problems';
import { backendNode, HOPS, type Hop as Step } from '@/lib/graph/nodes';
import { servedBy, storedFor } from '@/lib/model/certificates/stored';
import type { Model } from '@/lib/model/model';
import { meshOn } from '@/lib/model/pods/mesh';
import type { Inspection } from '@/lib/model/webhooks/inspection';
import type { Signal } from '@/lib/rules/rule';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { formatDuration } from '@/lib/text/time';
import { count, listOf } from '@/lib/text/words';
import { type Hop, markHops, withAncestors } from './hops';

/** Where each of the engine's steps of a call is drawn. */
const LABELS: Record<Step, string> = {
  service: 'Service',
  port: 'Service',
  endpoints: 'Endpoints',
  selector: 'Endpoints',
  listener: 'Pod',
  policy: 'API server',
  mesh: 'Proxy',
  route: 'API server',
  network: 'API server',
  tls: 'Certificate',
  handler: 'Pod',
  call: 'API server',
};

/** Where a cause is drawn that lies behind the backend and is no step of the call. */
const LABELS_BY_SIGNAL: Partial<Record<Signal, string>> = {
  workload: 'Pod',
  lease: 'Pod',
  certificates: 'Certificate',
};

function labelOf({ breaks, at, rule }: LinkedProblem, backend: Backend): string | undefined {
  const step = HOPS.find((each) => breaks.some(({ key }) => key === backendNode(backend, each).key));
  if (step) return LABELS[step];
  if (at.ref.kind === Kinds.ApiService.kind) return 'API server';
  return at.ref.kind === Kinds.Service.kind ? 'Service' : LABELS_BY_SIGNAL[rule.signal];
}

function apiServerHop({ backend, path, apis }: Inspection): Hop {
  const replies = [path, ...apis.map(({ reply }) => reply)].map((read) => read && foundValue(read)).filter(present);
  const failed = replies.some(({ reached }) => !reached);
  return {
    label: 'API server',
    name: listOf(
      backend.registrations.map(({ name }) => name),
      1,
    ),
    detail: failed ? 'Our probe did not get through' : replies.length > 0 ? 'Our probe got through' : 'Not probed',
    state: replies.length > 0 && !failed ? 'ok' : 'unknown',
  };
}

function serviceHops({ backend: { service: address, key }, service, endpoints, unread }: Inspection): Hop[] {
  if (!address) return [{ label: 'URL', name: key, detail: 'Never dialled', state: 'unknown' }];
  const found = service && foundValue(service);
  const target = found && targetPortOf(found, address.port);
  const ready = endpoints.filter((endpoint) => endpoint.ready).length;
  const missing = service?.state === 'absent' ? 'Does not exist' : 'Not read';
  return [
    {
      label: 'Service',
      name: `${address.namespace}/${address.name}`,
      detail: found ? `Port ${address.port} → ${target ?? 'nowhere'}` : missing,
      state: target === undefined ? 'unknown' : 'ok',
    },
    {
      label: 'Endpoints',
      name: unread || !found ? 'Unknown' : `${ready} of ${endpoints.length} ready`,
      detail: unread ? 'Not read' : '',
      state: ready > 0 ? 'ok' : 'unknown',
    },
  ];
}

function podHops(model: Model, { backend, servers, pods }: Inspection): Hop[] {
  if (!backend.service) return [];
  const mesh = servers.map((server) => meshOn(model, server)).find(present);
  const outcomes = servers.map(({ handshake }) => foundValue(handshake)?.outcome).filter(present);
  const shaken = outcomes.filter((outcome) => outcome === 'tls').length;
  const names = pods.map(({ metadata }) => metadata.name);
  return [
    mesh
      ? {
          label: 'Proxy',
          name: mesh.name,
          detail: `In front of port ${servers[0]?.port}`,
          state: mesh.demand ? 'unknown' : 'ok',
        }
      : { label: 'Proxy', name: servers.length > 0 ? 'None' : 'None seen', detail: '', state: 'none' },
    {
      label: 'Pod',
      name: listOf(names, 1) || 'None',
      detail: outcomes.length > 0 ? `${shaken} of ${count(outcomes.length, 'handshake')} passed` : 'Not probed',
      state: shaken > 0 && shaken === outcomes.length ? 'ok' : 'unknown',
    },
  ];
}

function certificateHop(model: Model, inspection: Inspection): Hop {
  const label = 'Certificate';
  if (inspection.backend.registrations.every(({ skipsVerification }) => skipsVerification))
    return { label, name: 'Not verified', detail: 'insecureSkipTLSVerify', state: 'none' };
  const [served] = inspection.servers.flatMap(servedBy);
  const leaf = served ?? storedFor(inspection)?.leaf;
  if (!leaf) return { label, name: 'Not seen', detail: '', state: 'unknown' };
  const left = leaf.notAfter - model.now;
  return {
    label,
    name: leaf.dnsNames[0] ?? (leaf.commonName || 'No name'),
    detail: `${served ? 'Served' : 'Stored'}; ${left > 0 ? `${formatDuration(left)} left` : 'expired'}`,
    state: left > 0 ? 'ok' : 'unknown',
  };
}

/** The way of a call from the API server to a backend, with the broken hop marked. */
export function pathOf({ model, explanation }: Diagnosis, inspection: Inspection): Hop[] {
  const { backend } = inspection;
  const apiServices = backend.registrations.flatMap(({ apiService }) => (apiService ? keyOf(apiService) : []));
  const isOwn = ({ breaks }: LinkedProblem) =>
    breaks.some((node) => node.backend?.key === backend.key || apiServices.includes(keyOf(node.ref)));
  const liesAt = (problem: LinkedProblem, { label }: Hop) => labelOf(problem, backend) === label;
  const hops = [
    apiServerHop(inspection),
    ...serviceHops(inspection),
    ...podHops(model, inspection),
    certificateHop(model, inspection),
  ];
  const young = explanation.settling.filter(isOwn);
  const marked = markHops(hops, withAncestors(explanation.problems.filter(isOwn)), liesAt).map(
    (hop): Hop =>
      hop.state === 'ok' && young.some((problem) => liesAt(problem, hop)) ? { ...hop, state: 'unknown' } : hop,
  );
  // Our probe does not verify certificates, so it can get through where real calls do not.
  const isCut = marked.some(({ state }) => state === 'broken');
  return marked.map((hop, index) =>
    index === 0 && isCut && hop.state !== 'broken' ? { ...hop, state: 'affected', detail: 'Its calls fail' } : hop,
  );
}
