import type { Operator } from '@/lib/discovery/inventory';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';

/** Pods that stand or fall together, and the object to act on for them: a workload, or a CatalogSource. */
export interface PodOwner {
  owner: KubeObject;
  operator?: Operator;
  pods: Pod[];
  /** What is lost once none of its pods is ready. */
  provides: Link[];
}

/** A draft that still lacks what is the same for every fault of a site. */
export type PodFault = Omit<Draft, 'object' | 'severity' | 'operator'> & Partial<Pick<Draft, 'object' | 'severity'>>;

export type PodCheck = (model: Model, site: PodOwner, pod: Pod) => PodFault[];

/** What could keep a missing ConfigMap or Secret from being created: a webhook that this very workload serves. */
export function needsToSupply(owner: KubeObject, kind: Kind): Link[] {
  const { namespace } = owner.metadata;
  return [
    Link.supply(owner, kind),
    ...[Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks].map((hooks) => Link.sight(hooks)),
    ...[Kinds.Service, Kinds.EndpointSlice].map((hop) => Link.sight(hop, namespace)),
  ];
}
