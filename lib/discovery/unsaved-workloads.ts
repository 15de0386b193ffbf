import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { isActive, isReady, keyOf, namespaceOf, type Ref } from '@/lib/snapshot/objects';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { groupBy, type Some, sortBy } from '@/lib/text/collections';

/** Labels that a workload's controller adds to each pod. */
const PER_POD =
  /^(pod-template-(hash|generation)|controller-revision-hash|statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index)$/;

function workloadOwning(pod: Pod): Ref | undefined {
  const { ownerReferences, labels } = pod.metadata;
  const [{ kind = '', name = '', apiVersion = 'apps/v1' } = {}] = ownerReferences;
  if (!apiVersion.startsWith('apps/')) return undefined;
  if (kind !== 'ReplicaSet') return { kind, namespace: namespaceOf(pod), name };
  const suffix = `-${labels['pod-template-hash']}`;
  return name.endsWith(suffix)
    ? { kind: Kinds.Deployment.kind, namespace: namespaceOf(pod), name: name.slice(0, -suffix.length) }
    : undefined;
}

function fromPods({ kind, namespace, name }: Ref, pods: Some<Pod>): Workload {
  const [newest = pods[0]] = sortBy(pods, ({ metadata }) => metadata.creationTimestamp ?? '', keyOf).slice(-1);
  const labels = Object.fromEntries(
    Object.entries(newest.metadata.labels).filter(
      ([key, value]) => !PER_POD.test(key) && pods.every(({ metadata }) => metadata.labels[key] === value),
    ),
  );
  const [replicas, ready] = [Math.max(1, pods.filter(isActive).length), pods.filter(isReady).length];
  return Kinds.Deployment.schema.parse({
    kind,
    metadata: { namespace, name, labels },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: newest.metadata.annotations },
        spec: { ...newest.spec, nodeName: undefined, hostname: undefined },
      },
    },
    status: { replicas, readyReplicas: ready, desiredNumberScheduled: replicas, numberReady: ready },
  });
}

/** The workloads that a dump left out, as far as their pods describe them. */
export function unsavedWorkloads(view: View, saved: Workload[]): Workload[] {
  if (view.snapshot.cluster.source === 'live') return [];
  const keys = new Set(saved.map(keyOf));
  const orphans = view.known(Kinds.Pod).flatMap((pod) => {
    const owner = workloadOwning(pod);
    return owner && !keys.has(keyOf(owner)) && view.inScope(owner.namespace) ? { owner, pod } : [];
  });
  return [...groupBy(orphans, ({ owner }) => keyOf(owner)).values()].flatMap(([{ owner, pod }, ...others]) => {
    const kind = WORKLOAD_KINDS.find((each) => each.kind === owner.kind);
    const isLeftOut = kind && view.list(kind, owner.namespace).unread?.state === 'not-collected';
    return isLeftOut ? fromPods(owner, [pod, ...others.map((each) => each.pod)]) : [];
  });
}
