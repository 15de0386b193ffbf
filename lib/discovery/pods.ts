import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf } from '@/lib/snapshot/objects';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { isEmptySelector, labelSelector, matches } from '@/lib/snapshot/selectors';
import type { Listing, View } from '@/lib/snapshot/view';
import { groupBy, sortBy } from '@/lib/text/collections';
import { unsavedWorkloads } from './unsaved-workloads';

/** Generated names use this alphabet, which has no vowels. */
const RANDOM = '[b-df-hj-np-tv-z2-9]';
const POD_SUFFIX: Record<string, RegExp> = {
  Deployment: new RegExp(`^${RANDOM}{1,10}-${RANDOM}{5}\\b`),
  StatefulSet: /^\d+\b/,
  DaemonSet: new RegExp(`^${RANDOM}{5}\\b`),
};
const MAX_HOSTNAME = 63;
const MAX_GENERATED_PREFIX = 58;

export function looksLikePodName(name: string): boolean {
  return /-[a-z\d]{5,10}-[a-z\d]{5}$/.test(name);
}

/** The host name that a process in this pod sees, which is what lock holders are named after. */
export function hostnameOf({ spec, metadata }: Pod): string {
  const name =
    spec.hostnameOverride ?? (spec.hostNetwork ? spec.nodeName : undefined) ?? spec.hostname ?? metadata.name;
  return name.slice(0, MAX_HOSTNAME).replace(/[-.]+$/, '');
}

/** Every workload in the cluster, and the ways from one to its pods and back. */
export class Workloads {
  readonly all: Workload[];
  /** Whether Deployments were read, without which an operator may be missed. */
  readonly readable: boolean;
  private readonly byNamespace: Map<string, Workload[]>;
  private readonly byName: Map<string, Workload[]>;

  constructor(private readonly view: View) {
    const saved = WORKLOAD_KINDS.flatMap((kind) => view.list(kind).items);
    this.all = sortBy([...saved, ...unsavedWorkloads(view, saved)], keyOf);
    this.readable = !view.list(Kinds.Deployment).unread;
    this.byNamespace = groupBy(this.all, namespaceOf);
    this.byName = groupBy(this.all, ({ metadata }) => metadata.name);
  }

  in(namespace: string): Workload[] {
    return this.byNamespace.get(namespace) ?? [];
  }

  podsOf(workload: Workload): Listing<Pod> {
    const { selector, template } = workload.spec;
    const wanted = isEmptySelector(selector) ? labelSelector(template.metadata.labels) : selector;
    // An empty selector would list every pod in the namespace.
    if (isEmptySelector(wanted))
      return { items: [], unread: { state: 'not-collected', detail: 'the workload has no selector' } };
    const listing = this.view.list(Kinds.Pod, namespaceOf(workload), wanted);
    // Two workloads can have overlapping selectors.
    const own = listing.items.filter((pod) => keyOf(this.ownerOf(pod) ?? workload) === keyOf(workload));
    return { ...listing, items: sortBy(own, ({ metadata }) => metadata.name) };
  }

  ownerOf(pod: Pod): Workload | undefined {
    const [owner] = pod.metadata.ownerReferences;
    const neighbours = this.in(namespaceOf(pod));
    const name = owner?.kind === 'ReplicaSet' ? owner.name.replace(/-[^-]+$/, '') : owner?.name;
    const kind = owner?.kind === 'ReplicaSet' ? 'Deployment' : owner?.kind;
    const named = neighbours.find((workload) => workload.kind === kind && workload.metadata.name === name);
    if (named || (owner && owner.kind !== 'ReplicaSet')) return named;
    const selecting = neighbours.filter(
      ({ spec }) => !isEmptySelector(spec.selector) && matches(spec.selector, pod.metadata.labels),
    );
    return (
      this.namedLike(pod.metadata.name, namespaceOf(pod)).find((workload) => selecting.includes(workload)) ??
      selecting[0]
    );
  }

  /** Workloads whose pods are named like this, best first. It works for a pod that is gone, or was never read. */
  namedLike(podName: string, nearNamespace: string): Workload[] {
    const found: Workload[] = [];
    for (let cut = podName.lastIndexOf('-'); cut > 0; cut = podName.lastIndexOf('-', cut - 1)) {
      const suffix = podName.slice(cut + 1);
      for (const workload of this.byName.get(podName.slice(0, cut)) ?? []) {
        const isNear = namespaceOf(workload) === nearNamespace;
        if (POD_SUFFIX[workload.kind]?.test(suffix) || (isNear && suffix.split('-').length <= 2)) found.push(workload);
      }
    }
    if (podName.length >= MAX_HOSTNAME) {
      const prefix = podName.slice(0, MAX_GENERATED_PREFIX);
      found.push(
        ...this.in(nearNamespace).filter(
          ({ metadata }) => metadata.name.startsWith(prefix) || `${metadata.name}-` === prefix,
        ),
      );
    }
    return sortBy(found, (workload) => namespaceOf(workload) !== nearNamespace);
  }
}
