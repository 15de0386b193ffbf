import type { Fault } from '@/lib/causes/fault';
import { servedBy, storedFor } from '@/lib/checks/certificates/stored';
import { Link } from '@/lib/checks/links';
import type { Model } from '@/lib/checks/scene';
import { type Inspection, registeringObjects } from '@/lib/checks/webhooks/inspection';
import { meshOn } from '@/lib/checks/webhooks/mesh-proxies';
import { targetPortOf } from '@/lib/discovery/backends';
import type { Diagnosis } from '@/lib/report/diagnose';
import { keyOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { formatDuration } from '@/lib/text/time';
import { count, listOf } from '@/lib/text/words';
import { type Hop, markHops, withAncestors } from './hops';

const HOP_OF_CODE: [RegExp, string][] = [
  [/^certificate\/stale-client-ca$/, 'Pod'],
  [/^certificate\//, 'Certificate'],
  [/^webhook\/(service-missing|port-mismatch)$|^service\/selects-nothing$/, 'Service'],
  [/^webhook\/(no-ready-endpoint|foreign-pods)$|^service\/no-ready-pod$/, 'Endpoints'],
  [/^webhook\/mesh-/, 'Proxy'],
  [/^webhook\/not-|^workload\/|^lease\//, 'Pod'],
  [/^(webhook|apiservice)\//, 'API server'],
];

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
export function pathOf({ model, causes }: Diagnosis, inspection: Inspection): Hop[] {
  const { backend } = inspection;
  const links = [
    Link.backend(backend.key),
    ...backend.registrations.filter(({ type }) => type === 'api').map(({ name }) => Link.api(name)),
  ];
  const registrations = registeringObjects(backend).map(keyOf);
  const isOwn = ({ breaks = [], code, object }: Fault) =>
    breaks.some((link) => links.includes(link)) ||
    (code.startsWith('apiservice/') && registrations.includes(keyOf(object)));
  const liesAt = ({ code }: Fault, { label }: Hop) =>
    HOP_OF_CODE.find(([pattern]) => pattern.test(code))?.[1] === label;
  const hops = [
    apiServerHop(inspection),
    ...serviceHops(inspection),
    ...podHops(model, inspection),
    certificateHop(model, inspection),
  ];
  const young = causes.settling.filter(isOwn);
  const marked = markHops(hops, withAncestors(causes.faults.filter(isOwn)), liesAt).map(
    (hop): Hop =>
      hop.state === 'ok' && young.some((fault) => liesAt(fault, hop)) ? { ...hop, state: 'unknown' } : hop,
  );
  // Our probe does not verify certificates, so it can get through where real calls do not.
  const isCut = marked.some(({ state }) => state === 'broken');
  return marked.map((hop, index) =>
    index === 0 && isCut && hop.state !== 'broken' ? { ...hop, state: 'affected', detail: 'Its calls fail' } : hop,
  );
}
