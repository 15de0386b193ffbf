import type { Model } from '@/lib/checks/scene';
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

function hasSettled(model: Model, fault: Fault): boolean {
  if (!fault.transient || model.settings.graceMs === 0) return true;
  if (fault.since) return model.hasSettled(fault.since);
  const firstSeen = model.view.snapshot.observations?.firstSeen;
  return !firstSeen || model.hasSettled(firstSeen[idOf(fault)]);
}

/** What has outlasted its grace, with its whole chain: a cause is not withheld for being young, nor are its effects. */
function worthReporting(model: Model, faults: Fault[]): Set<Fault> {
  const settled = new Set(faults.filter((fault) => hasSettled(model, fault)));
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
export function findCauses(model: Model): Causes {
  const all = faultsFrom(model.drafts);
  connect(all);
  const kept = worthReporting(model, all);
  const untimed = all.filter(({ transient, since }) => transient && !since);
  const untimedIds = untimed.map(idOf);
  const firstSeen = model.view.snapshot.observations?.firstSeen;
  for (const fault of untimed) {
    fault.since = firstSeen?.[idOf(fault)];
    // A single reading cannot show that it has lasted.
    fault.likely ||= !firstSeen && model.settings.graceMs > 0;
  }

  const faults = all.filter((fault) => kept.has(fault));
  connect(faults);
  breakCycles(faults);
  keepNearestCauses(faults);
  raiseRoots(faults);
  markBlindSpots(model, faults);
  return { faults, settling: all.filter((fault) => !kept.has(fault) && !fault.onlyAsSymptom), untimed: untimedIds };
}
