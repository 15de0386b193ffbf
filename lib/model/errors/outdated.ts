import { ruleAllows } from '@/lib/discovery/rbac';
import { decidingCause, hasReason } from '@/lib/errors/parse';
import { conditionOf, isReady, lastEdited, podStart } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { present } from '@/lib/text/collections';
import { SECOND, toIso, toMs } from '@/lib/text/time';
import type { Model } from '../model';
import { REPAIR_LAG_MS } from '../thresholds';
import { inspectionsNamedBy, passedProbesAt } from '../webhooks/inspection';
import { lastRepair } from '../webhooks/repairs';
import { refuserOf } from './admission';
import { destinationOf, podsNamedBy } from './destinations';
import { servedKindOf } from './kinds';
import { objectsNamedBy } from './named-objects';
import type { ObservedError } from './observed';

/** When each thing that an error blames was last changed, if all of it is in order now. */
function repairsOf(model: Model, error: ObservedError): (string | undefined)[] | undefined {
  const { view, inventory } = model;
  const cause = decidingCause(error.causes);
  const now = view.snapshot.asOf;
  switch (cause.type) {
    case 'forbidden': {
      const grants = inventory.rbac.allGrants(cause.serviceAccount).filter(({ rule }) => ruleAllows(rule, cause));
      const objects = grants.flatMap(({ binding }) => [binding, inventory.rbac.roleOf(binding)]).filter(present);
      // An object that was read without its field managers has no time of its last change.
      const changed = (object: KubeObject) => (object.metadata.managedFields.length > 0 ? lastEdited(object) : now);
      return inventory.rbac.allows(cause.serviceAccount, cause) ? objects.map(changed) : undefined;
    }
    case 'no-kind':
      return [servedKindOf(model, cause).crd].filter(present).map(lastEdited);
    case 'denied':
      return refuserOf(model, cause).state === 'absent' ? [now] : undefined;
    case 'call':
    case 'discovery':
      return inspectionsNamedBy(model, error).flatMap((each) => [toIso(lastRepair(each)), passedProbesAt(each)]);
    case 'object': {
      const { read, cause: named } = objectsNamedBy(model, error)[0] ?? {};
      if (named?.reason === 'not-found')
        return read?.state === 'found' ? [read.value.metadata.creationTimestamp] : undefined;
      if (named?.reason === 'immutable' && read?.state === 'found') return [read.value.metadata.creationTimestamp];
      // A namespace that is gone leaves no time behind, and may be in another cluster, so the error must have paused too.
      if (named?.reason === 'terminating')
        return read?.state === 'absent' ? [toIso(model.now - REPAIR_LAG_MS)] : undefined;
      const isInTheWay = named && hasReason([named], 'already-exists', 'not-owned');
      return isInTheWay && read?.state === 'absent' ? [now] : undefined;
    }
    case 'net': {
      const destination = destinationOf(model, error);
      if (destination?.type !== 'service' || destination.read.state !== 'found') return undefined;
      const pods = podsNamedBy(model, destination)?.filter(isReady) ?? [];
      const times = pods.flatMap((pod) => [podStart(pod), conditionOf(pod, 'Ready')?.lastTransitionTime]);
      const needsPods = cause.reason !== 'no-such-host' || destination.podName;
      return needsPods && pods.length === 0 ? undefined : [destination.read.value.metadata.creationTimestamp, ...times];
    }
    default:
      return undefined;
  }
}

/** Whether the cluster shows that an error is over, though it is recent: what it blames is in order, and changed since. */
export function isOutdated(model: Model, error: ObservedError): boolean {
  // Objects carry their times in whole seconds.
  const isSince = (time: string | undefined, lag: number) => toMs(time) >= toMs(error.last) - lag;
  const hasRecovered = (object: KubeObject) => {
    const ready = conditionOf(object as CustomResource, 'Ready');
    return ready?.status === 'True' && isSince(ready.lastTransitionTime, SECOND);
  };
  if (error.about.length > 0 && error.about.every(hasRecovered)) return true;
  const lag = decidingCause(error.causes).type === 'forbidden' ? REPAIR_LAG_MS : SECOND;
  return repairsOf(model, error)?.some((time) => isSince(time, lag)) ?? false;
}
