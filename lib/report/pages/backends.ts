import { servedBy, storedFor } from '@/lib/checks/certificates/stored';
import { type Model, whyUnread } from '@/lib/checks/scene';
import { impactOf } from '@/lib/checks/webhooks/impact';
import { type Inspection, inspections } from '@/lib/checks/webhooks/inspection';
import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/report/diagnose';
import { titleOf } from '@/lib/snapshot/objects';
import { foundValue, isUnread, type Read, type Reply } from '@/lib/snapshot/snapshot';
import { present, sortBy, uniqueBy } from '@/lib/text/collections';
import { capitalise } from '@/lib/text/words';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import { coversHost, verifyChain } from '@/lib/x509/verify';
import { pathOf } from './webhook-path';

export interface Sighting {
  text: string;
  state: 'passes' | 'fails' | 'unknown' | 'silent';
  at?: string;
}

export interface Vantage {
  name: string;
  proves: string;
  sightings: Sighting[];
}

const MAX_WITNESSES = 4;

function unseen(what: string, read: Read<unknown>, permission: string): Sighting {
  return { state: 'unknown', text: `${what}: ${isUnread(read) ? whyUnread(read, permission) : 'not found'}` };
}

function fromObjects(model: Model, { service, endpoints, unread }: Inspection): Sighting[] {
  if (!service) return [{ state: 'unknown', text: 'It is called by URL, so there is no Service to follow' }];
  const at = model.view.snapshot.asOf;
  if (service.state === 'absent') return [{ state: 'fails', text: 'The Service does not exist', at }];
  if (isUnread(service)) return [unseen('Service', service, 'list services')];
  if (unread) return [unseen('Endpoints', unread, 'list endpointslices')];
  const ready = endpoints.filter((endpoint) => endpoint.ready).length;
  return [{ state: ready > 0 ? 'passes' : 'fails', text: `${ready} of ${endpoints.length} endpoints ready`, at }];
}

function fromPods({ servers }: Inspection): Sighting[] {
  return servers.map(({ pod, port, handshake }) => {
    const where = `${pod.metadata.name}:${port}`;
    const result = foundValue(handshake);
    if (!result) return unseen(where, handshake, 'create pods/portforward');
    if (result.outcome === 'tls') return { state: 'passes', text: `${where} completes a handshake`, at: handshake.at };
    const state = result.outcome === 'inconclusive' ? 'unknown' : 'fails';
    return { state, text: `${where}: ${result.detail}`, at: handshake.at };
  });
}

function fromApiServer({ path, apis }: Inspection): Sighting[] {
  const sighting = (what: string, read: Read<Reply> & { at?: string }, permission: string): Sighting => {
    const reply = foundValue(read);
    if (!reply) return unseen(what, read, permission);
    const text = reply.reached ? `${what} answered (${reply.detail})` : `${what}: ${reply.detail}`;
    return { state: reply.reached ? 'passes' : 'fails', text, at: read.at };
  };
  return [
    ...(path ? [sighting('The Service', path, 'get services/proxy')] : []),
    ...apis.map(({ registration, reply }) => sighting(registration.name, reply, 'get /apis/*')),
  ];
}

function fromWitnesses({ failedCalls }: Inspection): Sighting[] {
  return failedCalls.slice(0, MAX_WITNESSES).map(({ evidence, cause, last }) => ({
    state: 'fails',
    text: `${evidence.source}: ${cause || evidence.text}`,
    at: last,
  }));
}

function vantagesOf(model: Model, inspection: Inspection): Vantage[] {
  const orElse = (sightings: Sighting[], text: string): Sighting[] =>
    sightings.length > 0 ? sightings : [{ state: 'silent', text }];
  const nowhere = inspection.service ? 'No ready pod to probe' : 'A URL is never dialled';
  return [
    { name: 'Objects', proves: 'That a call has somewhere to go.', sightings: fromObjects(model, inspection) },
    {
      name: 'Each pod',
      proves: 'What the process itself serves. Port-forward goes around proxies and network policy.',
      sightings: orElse(fromPods(inspection), nowhere),
    },
    {
      name: "The API server's path",
      proves: 'That the network lets the API server through. Its Service proxy does not verify the certificate.',
      sightings: orElse(fromApiServer(inspection), nowhere),
    },
    {
      name: 'Witnesses',
      proves: 'That real calls fail: logs, events, conditions and counters. Silence proves nothing.',
      sightings: orElse(fromWitnesses(inspection), 'Nobody reports a failed call'),
    },
  ];
}

/** What the API server wants of a certificate, beside each one that it could meet. */
function identitiesOf(model: Model, inspection: Inspection) {
  const { backend, servers } = inspection;
  const { host } = backend;
  const bundles = backend.registrations.flatMap(({ caBundle = '' }) => parseBase64Certificates(caBundle));
  const roots = uniqueBy(bundles, ({ fingerprint }) => fingerprint);
  const actual = (where: string, chain: Certificate[]) => {
    const [leaf] = chain;
    if (!leaf) return undefined;
    const { fingerprint, dnsNames, ipAddresses, uris, issuer } = leaf;
    const { refusal } = verifyChain(chain, { host, roots: roots.length > 0 ? roots : undefined, now: model.now });
    return {
      ...{ where, fingerprint, issuer },
      names: [...dnsNames, ...ipAddresses, ...uris],
      coversHost: coversHost(leaf, host),
      refusal: refusal && capitalise(refusal.type.replaceAll('-', ' ')),
    };
  };
  const stored = storedFor(inspection);
  return {
    wanted: {
      host,
      isVerified: backend.registrations.some(({ skipsVerification }) => !skipsVerification),
      roots: roots.map(({ subject, fingerprint }) => ({ subject, fingerprint })),
    },
    actual: [
      ...servers.map((server) => actual(`Served by ${server.pod.metadata.name}`, servedBy(server))),
      stored && actual(`Stored in ${titleOf(stored.secret)}`, stored.chain),
    ].filter(present),
  };
}

/** Everything that the API server calls, for one operator or for all: the broken ones first. */
export function backendsOf(diagnosis: Diagnosis, operator?: Operator) {
  const { model } = diagnosis;
  const all = inspections(model, operator).map((inspection) => ({
    key: inspection.backend.key,
    operator: inspection.operator?.id,
    registrations: inspection.backend.registrations.map(({ type, name, object, failsClosed }) => ({
      ...{ type, name, failsClosed },
      registration: titleOf(object),
    })),
    impact: impactOf(model, inspection.backend),
    hops: pathOf(diagnosis, inspection),
    vantages: vantagesOf(model, inspection),
    identities: identitiesOf(model, inspection),
  }));
  return sortBy(all, ({ hops }) => !hops.some(({ state }) => state === 'broken'));
}

export type BackendView = ReturnType<typeof backendsOf>[number];
