import { earliest, latest } from '@/lib/text/time';
import type { Condition, KubeObject } from './schemas/common';
import type { Container, ContainerStatus, KubeEvent, Pod, PodTemplate, Workload } from './schemas/workloads';

export interface Ref {
  kind: string;
  namespace?: string;
  name: string;
}

export function refOf({ kind, metadata }: KubeObject): Ref {
  return { kind, namespace: metadata.namespace, name: metadata.name };
}

export function namespaceOf(object: KubeObject): string {
  return object.metadata.namespace ?? '';
}

/** `Deployment/ns/name`: the same for an object and a reference to it. */
export function keyOf(target: KubeObject | Ref): string {
  const { namespace, name } = 'metadata' in target ? target.metadata : target;
  return namespace ? `${target.kind}/${namespace}/${name}` : `${target.kind}/${name}`;
}

/** `Deployment ns/name`, for a sentence. */
export function titleOf(target: KubeObject | Ref): string {
  return keyOf(target).replace('/', ' ');
}

export function conditionOf(object: { status?: { conditions: Condition[] } }, type: string): Condition | undefined {
  return object.status?.conditions.find((condition) => condition.type === type);
}

export function describeCondition({ type, status, reason, message }: Condition): string {
  return `${type}=${status}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
}

/** When anything but its status was last written. */
export function lastEdited({ metadata }: KubeObject): string | undefined {
  const edits = metadata.managedFields.filter(({ subresource }) => !subresource);
  return latest([metadata.creationTimestamp, ...edits.map(({ time }) => time)]);
}

/** Where an object's renewals of its conditions' times are kept, among the rewrites. */
export function restampKey(object: KubeObject): string {
  return `${keyOf(object)} status`;
}

export function lastTransition({ status }: { status?: { conditions?: Condition[] } }): string | undefined {
  return latest((status?.conditions ?? []).map(({ lastTransitionTime }) => lastTransitionTime));
}

export function isReady(pod: Pod): boolean {
  return conditionOf(pod, 'Ready')?.status === 'True' && !pod.metadata.deletionTimestamp;
}

/** Neither finished nor on its way out. */
export function isActive(pod: Pod): boolean {
  return !pod.metadata.deletionTimestamp && pod.status.phase !== 'Failed' && pod.status.phase !== 'Succeeded';
}

export function podStart(pod: Pod): string | undefined {
  return earliest([pod.status.startTime, pod.metadata.creationTimestamp]);
}

export function containersOf({ spec }: PodTemplate): Container[] {
  return [...spec.containers, ...spec.initContainers];
}

export function statusesOf({ status }: Pod): ContainerStatus[] {
  return [...status.initContainerStatuses, ...status.containerStatuses];
}

export function serviceAccountNameOf({ spec }: PodTemplate): string {
  return spec.serviceAccountName || spec.serviceAccount || 'default';
}

export function replicasOf({ kind, spec, status }: Workload): { wanted: number; ready: number } {
  return kind === 'DaemonSet'
    ? { wanted: status.desiredNumberScheduled ?? 0, ready: status.numberReady ?? 0 }
    : { wanted: spec.replicas ?? 1, ready: status.readyReplicas ?? 0 };
}

export function eventTime(event: KubeEvent): string | undefined {
  return (
    latest([event.series?.lastObservedTime, event.lastTimestamp, event.eventTime]) ?? event.metadata.creationTimestamp
  );
}

export function eventCount(event: KubeEvent): number {
  return event.series?.count ?? event.count ?? 1;
}

export function splitImage(image: string): { repository: string; tag?: string } {
  const [, repository = image, tag] = /^([^@]*?)(?::([\w.-]+))?(?:@.*)?$/.exec(image) ?? [];
  return { repository, tag };
}
