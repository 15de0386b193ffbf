import type { ServiceAccountRef } from '@/lib/discovery/rbac';
import type { Kind } from '@/lib/snapshot/kinds';
import { keyOf, type Ref } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';

export type Link = string & { readonly isLink: true };

const link = (relation: string, subject: string) => `${relation} ${subject}` as Link;

/**
 * Things that can be broken, each named after an object in the snapshot. A finding is caused by another when it needs
 * what the other breaks, so no cause is ever drawn from timing.
 */
export const Link = {
  /** The object itself is missing or unfit: a Node, a Secret, a catalog, a custom resource. */
  object: (target: KubeObject | Ref) => link('object', keyOf(target)),
  /** A workload has pods that run and are ready. */
  running: (workload: KubeObject) => link('running', keyOf(workload)),
  /** Every replica of a workload is ready, so that a rollout can finish. */
  replicas: (workload: KubeObject) => link('replicas', keyOf(workload)),
  /** A workload gets its work done. */
  working: (workload: KubeObject) => link('working', keyOf(workload)),
  /** A workload can take, and keep, its lock. */
  leading: (workload: KubeObject) => link('leading', keyOf(workload)),
  /** A workload's containers stay up. */
  stable: (workload: KubeObject) => link('stable', keyOf(workload)),
  /** A workload's connections to the API server and to DNS get through. */
  egress: (workload: KubeObject) => link('egress', keyOf(workload)),
  /** A ConfigMap or Secret that a workload lacks can be created. */
  supply: (workload: KubeObject, kind: Kind) => link('supply', `${keyOf(workload)} ${kind.id}`),
  endpoints: (namespace: string, service: string) => link('endpoints', `${namespace}/${service}`),
  backend: (key: string) => link('backend', key),
  /** Some server stands at the port that a backend's callers name. */
  listener: (backendKey: string) => link('listener', backendKey),
  api: (groupVersion: string) => link('api', groupVersion),
  crdGroup: (group: string) => link('crds', group),
  permissions: ({ namespace, name }: ServiceAccountRef) => link('permissions', `${namespace}/${name}`),
  host: (name: string) => link('host', name),
  /** The catalog that a Subscription names exists, and may be used from its namespace. */
  source: (subscription: KubeObject) => link('source', keyOf(subscription)),
  /** An upgrade from or to this CSV comes to an end. */
  upgrade: (namespace: string, csv: string) => link('upgrade', `${namespace}/${csv}`),
  /** A Subscription's bundle is unpacked, and its plan approved and carried out. */
  plan: (subscription: KubeObject) => link('plan', keyOf(subscription)),
  resolution: (namespace: string) => link('resolution', namespace),
  operatorGroup: (namespace: string) => link('operator-group', namespace),
  /** OLM can create everything that a CSV needs. */
  installation: (namespace: string, csv: string) => link('installation', `${namespace}/${csv}`),
  deletion: (namespace: string) => link('deletion', namespace),
  /** The place where a cause would show can be read: in one namespace, or else in all. No finding breaks it, but a gap does. */
  sight: (source: Kind | 'log' | 'custom resources', namespace = '') =>
    link('sight', `${typeof source === 'string' ? source : source.id} ${namespace}`),
};
