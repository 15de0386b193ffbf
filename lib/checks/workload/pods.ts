import { isActive, isReady, refOf, statusesOf } from '@/lib/snapshot/objects';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { crashOf } from './crashes';
import { onDeadNode, unscheduled } from './placement';
import { notReady } from './readiness';
import { restarts } from './restarts';
import type { PodFault, Site } from './site';
import { starting } from './starting';

const MAX_PODS_DIAGNOSED = 10;

export function providedBy(workload: Workload): Link[] {
  return [Link.running(workload), Link.working(workload)];
}

function isSound(scene: Scene, pod: Pod): boolean {
  return isReady(pod) && !statusesOf(pod).some((status) => crashOf(scene, status)?.isLooping);
}

/** A StatefulSet does not roll past a pod that is not ready, so a change never reaches that pod by itself. */
function withReplacement(scene: Scene, { owner }: Site, pod: Pod, fault: PodFault): PodFault {
  const { fix } = fault;
  if (owner.kind !== 'StatefulSet' || fix.edits !== owner || fault.object || isReady(pod)) return fault;
  const summary = `${fix.summary} Then delete the pod: a StatefulSet does not replace one that is not ready.`;
  return { ...fault, fix: { ...fix, summary, commands: [...fix.commands, scene.kubectl.on(pod, 'delete')] } };
}

function faultsOf(scene: Scene, site: Site, pod: Pod): PodFault[] {
  const stranded = onDeadNode(scene, site, pod);
  if (stranded.length > 0 || !isActive(pod)) return stranded;
  const faults = [unscheduled, starting, restarts]
    .flatMap((check) => check(scene, site, pod))
    .map((fault) => withReplacement(scene, site, pod, fault));
  return faults.some(({ transient }) => transient) ? faults : [...faults, ...notReady(scene, site, pod)];
}

/** Why the pods of a site do not run. A fault is critical once none of them is left to do the work. */
export function* diagnose(scene: Scene, site: Site): Generator<Draft> {
  const isDown = !site.pods.some((pod) => isSound(scene, pod));
  const hasLivePod = site.pods.some(isActive);
  // A pod that is stuck terminating matters only while nothing has replaced it.
  const suspects = site.pods.filter(
    (pod) =>
      (isActive(pod) || !hasLivePod) && (!isReady(pod) || statusesOf(pod).some((status) => crashOf(scene, status))),
  );
  for (const fault of suspects.slice(0, MAX_PODS_DIAGNOSED).flatMap((pod) => faultsOf(scene, site, pod))) {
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

export const podFaults: Check = function* (scene) {
  for (const { operator, workload, pods } of scene.workloads()) {
    yield* diagnose(scene, { owner: workload, operator, pods, provides: providedBy(workload) });
  }
};
