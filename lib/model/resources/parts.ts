import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isReady, replicasOf, statusesOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Claim } from '@/lib/snapshot/schemas/storage';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import type { Model } from '../model';
import { isPod, isWorkload, listPodsOf } from '../pods/owners';
import { MAX_DEPTH } from '../thresholds';
import { isCustomResource, listingOf } from './listings';
import { partsOf } from './owned';
import { stateOf } from './states';

export interface PartState {
  /** Unset where its status is not understood. */
  ready?: boolean;
  detail: string;
}

function podState(pod: Pod): PartState {
  if (isReady(pod) || pod.status.phase === 'Succeeded') return { ready: true, detail: pod.status.phase ?? 'Running' };
  const waiting = statusesOf(pod).find(({ state }) => state.waiting?.reason)?.state.waiting?.reason;
  const phase = pod.status.phase === 'Running' ? 'not ready' : (pod.status.phase ?? 'not ready');
  return { ready: false, detail: pod.metadata.deletionTimestamp ? 'Terminating' : (waiting ?? phase) };
}

/** An object's state in the few words that `kubectl get` would show. Undefined for a kind that has none. */
export function partStateOf(model: Model, object: KubeObject): PartState | undefined {
  if (isCustomResource(object)) {
    const listing = listingOf(model, object);
    const state = listing && stateOf(model, listing, object);
    return state && { ready: state.state === 'unknown' ? undefined : state.state === 'ok', detail: state.detail };
  }
  if (isPod(object)) return podState(object);
  if (object.kind === Kinds.Claim.kind) {
    const { phase = 'Pending' } = (object as Claim).status;
    return { ready: phase === 'Bound', detail: phase };
  }
  if (object.kind === Kinds.Job.kind) {
    const outcome = ['Complete', 'Failed'].find((type) => conditionOf(object as Workload, type)?.status === 'True');
    return { ready: outcome === 'Complete', detail: outcome ?? 'not finished' };
  }
  if (!isWorkload(object)) return undefined;
  const { ready, wanted } = replicasOf(object);
  return { ready: ready >= wanted, detail: `${ready}/${wanted} ready` };
}

function directPartsOf(model: Model, object: KubeObject): KubeObject[] {
  if (isCustomResource(object)) return partsOf(model, object);
  if (object.kind === Kinds.Job.kind || isWorkload(object)) return listPodsOf(model, object).items;
  if (!isPod(object)) return [];
  const names = object.spec.volumes.flatMap(({ persistentVolumeClaim: volume }) => volume?.claimName ?? []);
  const claims = names.length > 0 ? model.view.list(Kinds.Claim, object.metadata.namespace).items : [];
  return claims.filter(({ metadata }) => names.includes(metadata.name));
}

export interface Part extends PartState {
  object: KubeObject;
  depth: number;
}

/** All that a resource owns, each object after its owner and a claim after its pod. What is not ready comes first. */
export function treeOf(model: Model, resource: CustomResource): Part[] {
  const beneath = (owner: KubeObject, depth: number): Part[] => {
    const parts = (depth > MAX_DEPTH ? [] : directPartsOf(model, owner)).flatMap((object) => {
      const state = object !== resource && partStateOf(model, object);
      return state ? { ...state, object, depth } : [];
    });
    return sortBy(
      parts,
      ({ object }) => object.kind === Kinds.Claim.kind,
      ({ ready }) => ready !== false,
    ).flatMap((part) => [part, ...beneath(part.object, depth + 1)]);
  };
  return uniqueBy(
    beneath(resource, 1),
    ({ object: { kind, metadata } }) => `${kind} ${metadata.namespace} ${metadata.name}`,
  );
}
