import type { Operator } from '@/lib/discovery/inventory';
import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { conditionOf, isActive, isReady, namespaceOf, statusesOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { labelSelector } from '@/lib/snapshot/selectors';
import type { Unread } from '@/lib/snapshot/snapshot';
import type { Listing } from '@/lib/snapshot/view';
import { type Model, once } from '../model';
import { MAX_PODS_DIAGNOSED } from '../thresholds';
import { crashOf } from './crashes';

/** Pods that stand or fall together, and the object to act on for them: a workload, a Job, a CatalogSource or a lone pod. */
export interface PodOwner {
  owner: KubeObject;
  /** Set only for an operator's own workloads. */
  operator?: Operator;
  pods: Pod[];
  unread?: Unread;
}

export function isWorkload(object: KubeObject | undefined): object is Workload {
  return WORKLOAD_KINDS.some(({ kind }) => kind === object?.kind) && !(object && 'tlsSecrets' in object);
}

export function isPod(object: KubeObject | undefined): object is Pod {
  return object?.kind === Kinds.Pod.kind;
}

export function listPodsOf(model: Model, owner: KubeObject): Listing<Pod> {
  if (isWorkload(owner)) return model.inventory.workloads.podsOf(owner);
  if (isPod(owner)) return { items: [owner] };
  // Old versions of OLM give a catalog's pods no owner reference.
  const label = owner.kind === Kinds.Job.kind ? 'job-name' : 'olm.catalogSource';
  return model.view.list(Kinds.Pod, namespaceOf(owner), labelSelector({ [label]: owner.metadata.name }));
}

export const podOwnerOf = once((model, owner: KubeObject): PodOwner => {
  const { items, unread } = listPodsOf(model, owner);
  return { owner, operator: model.operatorOf(owner), pods: items, unread };
});

export function ownerOfPod(model: Model, pod: Pod): KubeObject {
  return model.inventory.workloads.ownerOf(pod) ?? pod;
}

export function revisionOf({ metadata }: Pod): string | undefined {
  return (
    metadata.labels['pod-template-hash'] ??
    metadata.labels['controller-revision-hash'] ??
    metadata.ownerReferences[0]?.name
  );
}

/** No pod is ready and stays up. */
export function isDown(model: Model, { pods }: PodOwner): boolean {
  return !pods.some((pod) => isReady(pod) && !statusesOf(pod).some((status) => crashOf(model, status)?.isLooping));
}

/** The pods that are unready or have restarted. One that is stuck terminating counts only while nothing has replaced it. */
export function troubledPods(model: Model, { pods }: PodOwner): Pod[] {
  const counts = (pod: Pod) => isActive(pod) || !pods.some(isActive);
  const isTroubled = (pod: Pod) => !isReady(pod) || statusesOf(pod).some((status) => crashOf(model, status));
  return pods.filter((pod) => counts(pod) && isTroubled(pod)).slice(0, MAX_PODS_DIAGNOSED);
}

/** Whatever else the status of a pod on such a node says is out of date, because its kubelet is not reporting. */
export function unreadyNodeOf(model: Model, pod: Pod) {
  const node = isReady(pod) ? undefined : model.view.find(Kinds.Node, undefined, pod.spec.nodeName);
  return node && (conditionOf(node, 'Ready')?.status ?? 'True') !== 'True' ? node : undefined;
}
