import { Kinds } from '@/lib/snapshot/kinds';
import { type LockRecord, lockRecordOf } from '@/lib/snapshot/lock-record';
import { isActive, keyOf, namespaceOf, podStart } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { groupBy, mapInSteps, present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { domainOf, overlap, soundsLikeController, wordsOf } from './names';
import { hostnameOf, looksLikePodName, type Workloads } from './pods';
import { type Rbac, serviceAccountOf } from './rbac';
import { electionNamespace, electsByFlag, settingsOf } from './settings';

export interface Lock {
  object: KubeObject;
  /** Unset for a leader-for-life lock, which is never renewed. */
  record?: LockRecord;
  holder?: string;
  /** The workload that takes part in its election. */
  workload?: Workload;
  /** The holder's pod, if it still exists. */
  pod?: Pod;
}

function lockOf(object: KubeObject): Lock | undefined {
  const { name, labels, ownerReferences } = object.metadata;
  const record = lockRecordOf(object);
  if (record) {
    // The API server's own Leases, and heartbeats that nobody ever holds, elect no one.
    const isElection = record.leaseDurationSeconds !== undefined || record.holderIdentity !== undefined;
    const isApiServers = 'apiserver.kubernetes.io/identity' in labels || 'k8s.io/component' in labels;
    return isElection && !isApiServers ? { object, record, holder: record.holderIdentity || undefined } : undefined;
  }
  const [owner, ...others] = ownerReferences;
  const isForLife =
    object.kind === 'ConfigMap' && owner?.kind === 'Pod' && others.length === 0 && /lock|leader/.test(name);
  return isForLife ? { object, holder: owner.name } : undefined;
}

/** `<hostname>_<uuid>`, `<user>@<host>/…`, or the host name alone. */
export function hostOf(holder: string): string {
  return holder.replace(/^.*@/, '').replace(/[_/].*$/, '');
}

function mayHoldLegacyLock(workload: Workload, rbac: Rbac): boolean {
  const writes = ({ rule }: { rule: { resources: string[]; verbs: string[] } }) =>
    rule.resources.some((resource) => ['configmaps', 'endpoints', '*'].includes(resource)) &&
    rule.verbs.some((verb) => ['create', 'update', '*'].includes(verb));
  return soundsLikeController(workload) || electsByFlag(workload) === true || rbac.ownGrants(workload).some(writes);
}

/** Where a workload may keep a ConfigMap or Endpoints lock: at home, or where a flag or a Role sends it. */
function lockNamespaces(workload: Workload, rbac: Rbac): string[] {
  const granted = rbac.ownGrants(workload).filter(({ binding }) => /leader|election/.test(binding.roleRef.name));
  return [
    namespaceOf(workload),
    electionNamespace(workload),
    ...granted.map(({ binding }) => binding.metadata.namespace),
  ].filter(present);
}

/** Every lock in sight, tied to a workload where the holder's name tells which. */
export function* findLocks(view: View, workloads: Workloads, rbac: Rbac): Generator<void, Lock[]> {
  view.list(Kinds.Lease);
  const places = yield* mapInSteps(workloads.all, (workload) =>
    mayHoldLegacyLock(workload, rbac) ? lockNamespaces(workload, rbac) : [],
  );
  for (const namespace of unique(places.flat())) {
    for (const kind of [Kinds.Lease, Kinds.ConfigMapHeader, Kinds.EndpointsHeader]) view.list(kind, namespace);
    yield;
  }
  const objects = [
    ...view.known(Kinds.Lease),
    ...view.known(Kinds.ConfigMapHeader),
    ...view.known(Kinds.EndpointsHeader),
  ];
  const sameName = groupBy(
    objects.map(lockOf).filter(present),
    ({ object }) => `${namespaceOf(object)}/${object.metadata.name}`,
  );
  // Of a multilock, or of debris from an upgrade beside its successor, the fresher half tells the truth.
  const freshest = (halves: Lock[]) =>
    sortBy(halves, ({ record }) => -Math.floor((toMs(record?.renewTime) || 0) / 10_000))[0];
  return sortBy([...sameName.values()].map(freshest).filter(present), ({ object }) => keyOf(object)).map((lock) => {
    const namespace = namespaceOf(lock.object);
    const named = lock.holder ? workloads.namedLike(hostOf(lock.holder), namespace) : [];
    const action = {
      verb: 'update',
      group: 'coordination.k8s.io',
      resource: 'leases',
      namespace,
      name: lock.object.metadata.name,
    };
    const belongs = (workload: Workload) =>
      lockNamespaces(workload, rbac).includes(namespace) || rbac.allows(serviceAccountOf(workload), action);
    const isUnambiguous = named.length === 1 && (namespace === 'kube-system' || !rbac.readable);
    return { ...lock, workload: named.find(belongs) ?? (isUnambiguous ? named[0] : undefined) };
  });
}

export function holderPod(lock: Lock, pods: Pod[]): Pod | undefined {
  if (!lock.holder) return undefined;
  const host = hostOf(lock.holder);
  const fits = (pod: Pod) => {
    if (!lock.record) return pod.metadata.name === lock.holder;
    const name = hostnameOf(pod);
    // A node's own idea of its name may lack the domain that its Node object has.
    return [name, name.split('.')[0], pod.metadata.name].some(
      (own) => own === host || host.startsWith(`${own}.`) || (!pod.spec.hostNetwork && host.startsWith(`${own}-`)),
    );
  };
  const words = wordsOf(lock.object.metadata.name);
  return sortBy(
    pods.filter(fits),
    (pod) => !isActive(pod),
    (pod) => -overlap(words, wordsOf(pod.metadata.name)),
  )[0];
}

/** A holder that is only a UUID names no pod, but a lone pod that was running when the lock was taken must be it. */
export function solePod({ holder = '', record }: Lock, pods: Pod[]): Pod | undefined {
  const [pod, ...others] = pods.filter(isActive);
  if (!pod || others.length > 0 || !/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(holder)) return undefined;
  return toMs(podStart(pod)) <= toMs(record?.acquireTime) ? pod : undefined;
}

export interface Contender {
  workload: Workload;
  crdGroups: string[];
}

/** For a lock whose holder does not name a workload (none, a node, a UUID): the operator that something else ties it to. */
export function contenderFor(
  lock: Lock,
  contenders: Contender[],
  workloads: Workloads,
  rbac: Rbac,
): Workload | undefined {
  const { name } = lock.object.metadata;
  const namespace = namespaceOf(lock.object);
  const isStrangers = lock.holder !== undefined && looksLikePodName(hostOf(lock.holder));
  const strength = ({ workload, crdGroups }: Contender): number => {
    const pod = holderPod(lock, workloads.podsOf(workload).items);
    const own = workload.metadata.name;
    if (pod && !pod.spec.hostNetwork) return 6;
    if (settingsOf(workload).some((setting) => setting.value === name && /leader|elect|lease|lock/i.test(setting.name)))
      return 5;
    if (rbac.ownGrants(workload).some(({ rule }) => rule.resourceNames.includes(name) && rule.verbs.includes('update')))
      return 4;
    if (name.replace(/-(leader(-election)?(-lock)?|lock|lease)$/, '') === own) return 3;
    if (isStrangers) return 0;
    if (name.startsWith(`${own}.`) || name.startsWith(`${own}-`)) return 2;
    // Every pod on a node's network has that node's name, and kube-system is full of them.
    if (pod && (namespace !== 'kube-system' || overlap(wordsOf(name), wordsOf(own)) > 0)) return 1.5;
    return crdGroups.some((group) => domainOf(group) === domainOf(name)) ? 1 : 0;
  };
  const near = contenders.filter(({ workload }) => lockNamespaces(workload, rbac).includes(namespace));
  const [best, second] = sortBy(
    near.map((contender) => ({ ...contender, score: strength(contender) })),
    ({ score }) => -score,
    ({ workload }) => -overlap(wordsOf(workload.metadata.name), wordsOf(name)),
    ({ workload }) => -workload.metadata.name.length,
  );
  const isGuess = best?.score === 1 && second?.score === 1;
  return best?.score && !isGuess ? best.workload : undefined;
}
