import { type ServicePort, targetPortOf } from '@/lib/discovery/backends';
import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, isActive, isReady } from '@/lib/snapshot/objects';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Pod, PodTemplate } from '@/lib/snapshot/schemas/workloads';
import { isEmptySelector, labelSelector } from '@/lib/snapshot/selectors';
import type { Unread } from '@/lib/snapshot/snapshot';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import { latest } from '@/lib/text/time';
import type { Model } from '../model';

export interface Endpoint {
  /** The pod's name, or else the address. */
  name: string;
  port?: number;
  ready: boolean;
  pod?: Pod;
}

export interface Endpoints {
  endpoints: Endpoint[];
  /** Every pod that the Service selects, ready or not. */
  pods: Pod[];
  podsUnread?: Unread;
  unread?: Unread;
  changedAt?: string;
}

export function resolvePort(template: PodTemplate, target: number | string | undefined): number | undefined {
  if (typeof target !== 'string') return target;
  return containersOf(template)
    .flatMap(({ ports }) => ports)
    .find(({ name }) => name === target)?.containerPort;
}

/** From EndpointSlices, else from Endpoints, else worked out from the pods as the endpoints controller would. */
export function endpointsOf(model: Model, service: Service, { namespace, name, port }: ServicePort): Endpoints {
  const selector = labelSelector(service.spec.selector);
  const listing = isEmptySelector(selector) ? { items: [] } : model.view.list(Kinds.Pod, namespace, selector);
  const pods = listing.items.filter(isActive);
  const base = { pods, podsUnread: listing.unread };
  const portName = service.spec.ports.find((entry) => entry.port === port)?.name ?? '';
  const portIn = (ports: { name?: string; port?: number }[]) =>
    ports.find((entry) => (entry.name ?? '') === portName)?.port;
  const endpoint = (
    address: string | undefined,
    podName: string | undefined,
    targetPort: number | undefined,
    ready: boolean,
  ): Endpoint => ({
    name: podName ?? address ?? '',
    port: targetPort,
    ready: ready && targetPort !== undefined,
    pod: listing.items.find(({ metadata, status }) => (podName ? metadata.name === podName : status.podIP === address)),
  });
  // A dual-stack pod is in two slices.
  const tidy = (endpoints: Endpoint[]) =>
    uniqueBy(
      sortBy(
        endpoints,
        (e) => e.name,
        (e) => !e.ready,
      ),
      (e) => e.name,
    );

  const slices = model.view.list(Kinds.EndpointSlice, namespace, labelSelector({ 'kubernetes.io/service-name': name }));
  if (slices.items.length > 0) {
    const endpoints = slices.items.flatMap((slice) =>
      slice.endpoints.map(({ addresses, targetRef, conditions }) =>
        endpoint(addresses[0], targetRef?.name, portIn(slice.ports), conditions.ready !== false),
      ),
    );
    const changedAt = latest(
      slices.items.map(({ metadata }) => metadata.annotations['endpoints.kubernetes.io/last-change-trigger-time']),
    );
    return { ...base, endpoints: tidy(endpoints), changedAt };
  }
  const legacy = model.view.isAwaited(slices.unread) ? undefined : model.view.find(Kinds.Endpoints, namespace, name);
  if (legacy) {
    const endpoints = legacy.subsets.flatMap(({ addresses, notReadyAddresses, ports }) =>
      [...addresses, ...notReadyAddresses].map((address) =>
        endpoint(address.ip, address.targetRef?.name, portIn(ports), addresses.includes(address)),
      ),
    );
    return { ...base, endpoints: tidy(endpoints) };
  }
  if (listing.unread || isEmptySelector(selector)) return { ...base, endpoints: [], unread: slices.unread };
  const target = targetPortOf(service, port);
  return {
    ...base,
    endpoints: tidy(
      pods.map((pod) => endpoint(pod.status.podIP, pod.metadata.name, resolvePort(pod, target), isReady(pod))),
    ),
  };
}
