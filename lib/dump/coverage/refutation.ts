import { type Kind, Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { namespaceOf, replicasOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { isEmptySelector, matches } from '@/lib/snapshot/selectors';
import { groupBy } from '@/lib/text/collections';
import type { Store } from '../store';
import type { Claim } from './claims';

/** Objects that every cluster has, as `name` or `namespace/`. A list without them was narrowed by name, label or `-n`. */
const LANDMARKS: Record<string, string[]> = {
  Namespace: ['kube-system', 'kube-public', 'default'],
  ClusterRole: ['cluster-admin'],
  ClusterRoleBinding: ['cluster-admin'],
  APIService: ['v1.'],
  Service: ['default/'],
  Role: ['kube-system/'],
  RoleBinding: ['kube-system/'],
  ConfigMap: ['kube-system/'],
  ServiceAccount: ['default/'],
};

export interface Census {
  workload: Workload;
  /** Whether the dump holds as many of its pods as it says that it has. */
  isAllThere: boolean;
  isNoneThere: boolean;
}

/** Compares each workload that says that it has pods with the pods in the dump. */
export function podCensus(store: Store): Census[] {
  const pods = groupBy(store.all(Kinds.Pod), namespaceOf);
  return WORKLOAD_KINDS.flatMap((kind) => store.all(kind)).flatMap((workload) => {
    const { selector } = workload.spec;
    const expected = Math.max(workload.status.replicas ?? 0, replicasOf(workload).ready);
    if (expected === 0 || isEmptySelector(selector)) return [];
    const found = pods.get(namespaceOf(workload))?.filter(({ metadata }) => matches(selector, metadata.labels)) ?? [];
    return [{ workload, isAllThere: found.length >= expected, isNoneThere: found.length === 0 }];
  });
}

function hasLandmarks(store: Store, kind: Kind): boolean {
  return (LANDMARKS[kind.kind] ?? []).every((landmark) =>
    store.all(kind).some(({ metadata }) => landmark === (kind.namespaced ? `${metadata.namespace}/` : metadata.name)),
  );
}

function lacksSomeCrd(store: Store): boolean {
  const groups = new Set(store.all(Kinds.Crd).map(({ spec }) => spec.group));
  // OpenShift serves many of its groups without a CRD.
  return store.kinds.some(({ fromCrd, group }) => fromCrd && !groups.has(group) && !group.endsWith('.openshift.io'));
}

/** Tells whether the objects themselves show that a claim is wrong. */
export function refuter(store: Store, census: Census[]): (claim: Claim) => boolean {
  const lackingPods = new Set(
    census.filter(({ isNoneThere }) => isNoneThere).map(({ workload }) => namespaceOf(workload)),
  );
  return ({ kind, namespace, isGuess }) => {
    if (kind === Kinds.Namespace) return !hasLandmarks(store, kind);
    if (!isGuess) return false;
    if (kind === Kinds.Pod) return namespace ? lackingPods.has(namespace) : lackingPods.size > 0;
    if (kind === Kinds.Crd) return lacksSomeCrd(store);
    return !namespace && !hasLandmarks(store, kind);
  };
}
