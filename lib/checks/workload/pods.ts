import { isActive, isReady, refOf, statusesOf } from '@/lib/snapshot/objects';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { crashOf } from './crashes';
import { onDeadNode, unscheduled } from './placement';
import { notReady } from './readiness';
import { restarts } from './restarts';
import type { PodFault, PodOwner } from './site';
import { starting } from './starting';

const MAX_PODS_DIAGNOSED = 10;

export function providedBy(workload: Workload): Link[] {
  return [Link.running(workload), Link.working(workload)];
}

function isSound(model: Model, pod: Pod): boolean {
  return isReady(pod) && !statusesOf(pod).some((status) => crashOf(model, status)?.isLooping);
}

/** A StatefulSet does not roll past a pod that is not ready, so a change never reaches that pod by itself. */
function withReplacement(model: Model, { owner }: PodOwner, pod: Pod, fault: PodFault): PodFault {
  const { fix } = fault;
  if (owner.kind !== 'StatefulSet' || fix.edits !== owner || fault.object || isReady(pod)) return fault;
  const summary = `${fix.summary} Then delete the pod: a StatefulSet does not replace one that is not ready.`;
  return { ...fault, fix: { ...fix, summary, commands: [...fix.commands, model.kubectl.on(pod, 'delete')] } };
}

function faultsOf(model: Model, site: PodOwner, pod: Pod): PodFault[] {
  const stranded = onDeadNode(model, site, pod);
  if (stranded.length > 0 || !isActive(pod)) return stranded;
  const faults = [unscheduled, starting, restarts]
    .flatMap((check) => check(model, site, pod))
    .map((fault) => withReplacement(model, site, pod, fault));
  return faults.some(({ transient }) => transient) ? faults : [...faults, ...notReady(model, site, pod)];
}

/** Why the pods of a site do not run. A fault is critical once none of them is left to do the work. */
export function* diagnose(model: Model, site: PodOwner): Generator<Draft> {
  const isDown = !site.pods.some((pod) => isSound(model, pod));
  const hasLivePod = site.pods.some(isActive);
  // A pod that is stuck terminating matters only while nothing has replaced it.
  const suspects = site.pods.filter(
    (pod) =>
      (isActive(pod) || !hasLivePod) && (!isReady(pod) || statusesOf(pod).some((status) => crashOf(model, status))),
  );
  for (const fault of suspects.slice(0, MAX_PODS_DIAGNOSED).flatMap((pod) => faultsOf(model, site, pod))) {
    const isNodes = fault.object?.kind === 'Node';
    const stopsIt = isDown && fault.transient && !isNodes;
    yield {
      ...fault,
      object: fault.object ?? refOf(site.owner),
      operator: isNodes ? undefined : site.operator,
      severity: fault.severity ?? (stopsIt && site.operator ? 'critical' : 'warning'),
      breaks: [
        ...(fault.breaks ?? []),
        ...(stopsIt ? site.provides : []),
        ...(fault.transient && !isNodes ? [Link.replicas(site.owner)] : []),
      ],
    };
  }
}

export const podFaults: Check = function* (model) {
  for (const { operator, workload, pods } of model.workloads()) {
    yield* diagnose(model, { owner: workload, operator, pods, provides: providedBy(workload) });
  }
};
