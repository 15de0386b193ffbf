import type { Backend, Caller } from '@/lib/discovery/backends';
import type { Inventory, Operator } from '@/lib/discovery/inventory';
import type { CertSecret } from '@/lib/discovery/secrets';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, statusesOf } from '@/lib/snapshot/objects';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue, type Handshake, type Read, type Reply } from '@/lib/snapshot/snapshot';
import { uniqueBy } from '@/lib/text/collections';
import type { Scene } from '../scene';
import { type Endpoints, endpointsOf } from './endpoints';
import { type Witness, witnessesOf } from './witnesses';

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
  apis: { caller: Caller; reply: Timed<Reply> }[];
  witnesses: Witness[];
}

const MAX_PODS_PROBED = 8;

function inspect(scene: Scene, { backend, operator, secrets }: Inventory['backends'][number]): Inspection {
  const address = backend.service;
  const service = address && scene.view.get(Kinds.Service, address.namespace, address.name);
  const found = service && foundValue(service);
  const endpoints = address && found ? endpointsOf(scene, found, address) : { endpoints: [], pods: [] };
  const ready = endpoints.endpoints.filter((endpoint) => endpoint.ready);
  const witnesses = witnessesOf(scene, backend);

  // Each probe runs again when anything that could change its answer does. That includes the others beginning or ceasing
  // to fail, so that a disagreement between them is never just a difference in age.
  const objects = [found, ...secrets.map(({ read }) => foundValue(read))].map(
    (object) => object?.metadata.resourceVersion,
  );
  const state = [
    ...objects,
    ...backend.callers.map(({ object }) => object.metadata.generation ?? object.metadata.resourceVersion),
    ...ready.map(({ name }) => name),
  ].join();
  const lookAround = (others: string) => {
    const inputs = `${state} ${others}`;
    const suspect = others.includes('false') || witnesses.length > 0;
    const servers = ready.slice(0, MAX_PODS_PROBED).flatMap(({ pod, port }): Server[] => {
      if (!pod || port === undefined) return [];
      const run = `${pod.metadata.uid} ${statusesOf(pod).map(({ restartCount }) => restartCount)}`;
      const target = { namespace: namespaceOf(pod), pod: pod.metadata.name, port, host: backend.host };
      return [
        {
          pod,
          port,
          handshake: scene.view.probe({ type: 'handshake', ...target, inputs: `${inputs} ${run}`, suspect }),
        },
      ];
    });
    const path =
      address && ready.length > 0
        ? scene.view.probe({
            type: 'path',
            namespace: address.namespace,
            service: address.name,
            port: address.port,
            inputs,
            suspect,
          })
        : undefined;
    const apis = backend.callers
      .filter(({ type }) => type === 'api')
      .map((caller) => ({
        caller,
        reply: scene.view.probe({
          type: 'api',
          groupVersion: caller.name,
          inputs: `${inputs} ${caller.object.metadata.resourceVersion}`,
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
  return { backend, operator, secrets, service, ...endpoints, witnesses, ...lookAround(failures.join()) };
}

function inspectAll(scene: Scene): Inspection[] {
  return scene.inventory.backends.map((entry) => inspect(scene, entry));
}

export function inspections(scene: Scene, operator?: Operator): Inspection[] {
  return scene.shared(inspectAll, undefined).filter((inspection) => !operator || inspection.operator === operator);
}

/** The configurations, CRDs and APIServices that point at a backend. */
export function registrationsOf({ callers }: Backend) {
  return uniqueBy(callers, ({ object }) => object).map(({ object }) => object);
}

/** Whether the API server is known to get through: an aggregated API answers, certificate and all. */
export function apiAnswers({ apis }: Inspection): boolean {
  return apis.length > 0 && apis.every(({ reply }) => foundValue(reply)?.reached);
}
