import type { Backend, Registration } from '@/lib/discovery/backends';
import type { Inventory, Operator } from '@/lib/discovery/inventory';
import type { CertSecret } from '@/lib/discovery/secrets';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, statusesOf } from '@/lib/snapshot/objects';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue, type Handshake, type Read, type Reply } from '@/lib/snapshot/snapshot';
import { uniqueBy } from '@/lib/text/collections';
import type { Model } from '../scene';
import { type Endpoints, endpointsOf } from './endpoints';
import { type FailedCall, failedCallsTo } from './witnesses';

type Timed<T> = Read<T> & { at?: string };

/** A ready pod behind a backend, and what it serves. */
export interface Server {
  pod: Pod;
  port: number;
  handshake: Timed<Handshake>;
}

/** One backend from all four vantage points: its objects, its pods, the API server's own path, and witnesses. */
export interface Inspection extends Endpoints {
  backend: Backend;
  operator?: Operator;
  secrets: CertSecret[];
  /** Unset for a URL. */
  service?: Read<Service>;
  servers: Server[];
  path?: Timed<Reply>;
  apis: { registration: Registration; reply: Timed<Reply> }[];
  failedCalls: FailedCall[];
}

const MAX_PODS_PROBED = 8;

function inspect(model: Model, { backend, operator, secrets }: Inventory['backends'][number]): Inspection {
  const address = backend.service;
  const service = address && model.view.get(Kinds.Service, address.namespace, address.name);
  const found = service && foundValue(service);
  const endpoints = address && found ? endpointsOf(model, found, address) : { endpoints: [], pods: [] };
  const ready = endpoints.endpoints.filter((endpoint) => endpoint.ready);
  const failedCalls = failedCallsTo(model, backend);

  // Each probe runs again when anything that could change its answer does. That includes the others beginning or ceasing
  // to fail, so that a disagreement between them is never just a difference in age.
  const objects = [found, ...secrets.map(({ read }) => foundValue(read))].map(
    (object) => object?.metadata.resourceVersion,
  );
  const state = [
    ...objects,
    ...backend.registrations.map(({ object }) => object.metadata.generation ?? object.metadata.resourceVersion),
    ...ready.map(({ name }) => name),
  ].join();
  const lookAround = (others: string) => {
    const inputs = `${state} ${others}`;
    const suspect = others.includes('false') || failedCalls.length > 0;
    const servers = ready.slice(0, MAX_PODS_PROBED).flatMap(({ pod, port }): Server[] => {
      if (!pod || port === undefined) return [];
      const run = `${pod.metadata.uid} ${statusesOf(pod).map(({ restartCount }) => restartCount)}`;
      const target = { namespace: namespaceOf(pod), pod: pod.metadata.name, port, host: backend.host };
      return [
        {
          pod,
          port,
          handshake: model.view.probe({ type: 'handshake', ...target, inputs: `${inputs} ${run}`, suspect }),
        },
      ];
    });
    const path =
      address && ready.length > 0
        ? model.view.probe({
            type: 'path',
            namespace: address.namespace,
            service: address.name,
            port: address.port,
            inputs,
            suspect,
          })
        : undefined;
    const apis = backend.registrations
      .filter(({ type }) => type === 'api')
      .map((registration) => ({
        registration,
        reply: model.view.probe({
          type: 'api',
          groupVersion: registration.name,
          inputs: `${inputs} ${registration.object.metadata.resourceVersion}`,
          suspect,
        }),
      }));
    return { servers, path, apis };
  };
  const { servers, path, apis } = lookAround('');
  const failures = [
    servers.every(({ handshake }) => (foundValue(handshake)?.outcome ?? 'tls') === 'tls'),
    // The path picks one of several pods at random, so its verdict is steady only with one.
    ready.length > 1 || (path && foundValue(path))?.reached !== false,
    ready.length > 1 || apis.every(({ reply }) => foundValue(reply)?.reached !== false),
  ];
  return { backend, operator, secrets, service, ...endpoints, failedCalls, ...lookAround(failures.join()) };
}

function inspectAll(model: Model): Inspection[] {
  return model.inventory.backends.map((entry) => inspect(model, entry));
}

export function inspections(model: Model, operator?: Operator): Inspection[] {
  return model.shared(inspectAll, undefined).filter((inspection) => !operator || inspection.operator === operator);
}

/** The configurations, CRDs and APIServices that point at a backend. */
export function registeringObjects({ registrations }: Backend) {
  return uniqueBy(registrations, ({ object }) => object).map(({ object }) => object);
}

/** Whether the API server is known to get through: an aggregated API answers, certificate and all. */
export function apiAnswers({ apis }: Inspection): boolean {
  return apis.length > 0 && apis.every(({ reply }) => foundValue(reply)?.reached);
}
