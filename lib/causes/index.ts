import type { Scene } from '@/lib/checks/scene';
import { markBlindSpots } from './blind-spots';
import { type Fault, faultsFrom, idOf } from './fault';
import { ancestorsOf, breakCycles, connect, keepNearestCauses, raiseRoots } from './graph';

export interface Causes {
  faults: Fault[];
  /** Faults that are still within their grace. They are not reported, and nor is their signal called healthy. */
  settling: Fault[];
  /** Ids of the faults that have no time of their own, for the monitor to time from first sight. */
  untimed: string[];
}

function hasSettled(scene: Scene, fault: Fault): boolean {
  if (!fault.transient || scene.settings.graceMs === 0) return true;
  if (fault.since) return scene.hasSettled(fault.since);
  const firstSeen = scene.view.snapshot.observations?.firstSeen;
  return !firstSeen || scene.hasSettled(firstSeen[idOf(fault)]);
}

/** What has outlasted its grace, with its whole chain: a cause is not withheld for being young, nor are its effects. */
function worthReporting(scene: Scene, faults: Fault[]): Set<Fault> {
  const settled = new Set(faults.filter((fault) => hasSettled(scene, fault)));
  const anchors = [...settled].filter(({ onlyAsSymptom }) => !onlyAsSymptom);
  const kept = new Set(anchors.flatMap((fault) => [fault, ...ancestorsOf(fault)]));
  for (const fault of faults) {
    const explains = (cause: Fault) => kept.has(cause) && (settled.has(fault) || cause.severity !== 'info');
    if ([...ancestorsOf(fault)].some(explains)) kept.add(fault);
  }
  const isUnfounded = (fault: Fault) =>
    fault.onlyAsSymptom && [...ancestorsOf(fault)].every(({ onlyAsSymptom }) => onlyAsSymptom);
  return new Set([...kept].filter((fault) => !isUnfounded(fault)));
}

/** Turns what the checks found into root causes with their symptoms beneath. */
export function findCauses(scene: Scene): Causes {
  const all = faultsFrom(scene.drafts);
  connect(all);
  const kept = worthReporting(scene, all);
  const untimed = all.filter(({ transient, since }) => transient && !since);
  const untimedIds = untimed.map(idOf);
  const firstSeen = scene.view.snapshot.observations?.firstSeen;
  for (const fault of untimed) {
    fault.since = firstSeen?.[idOf(fault)];
    // A single reading cannot show that it has lasted.
    fault.likely ||= !firstSeen && scene.settings.graceMs > 0;
  }

  const faults = all.filter((fault) => kept.has(fault));
  connect(faults);
  breakCycles(faults);
  keepNearestCauses(faults);
  raiseRoots(faults);
  markBlindSpots(scene, faults);
  return { faults, settling: all.filter((fault) => !kept.has(fault) && !fault.onlyAsSymptom), untimed: untimedIds };
}
