import { groupBy, sortBy, unique } from '@/lib/text/collections';
import { type Fault, rankOf } from './fault';

/** A fault is caused by each other fault that breaks something it needs. */
export function connect(faults: Fault[]): void {
  const breakers = groupBy(
    faults.flatMap((fault) => (fault.breaks ?? []).map((link) => ({ link, fault }))),
    ({ link }) => link,
  );
  for (const fault of faults) {
    const causes = (fault.needs ?? []).flatMap((link) => breakers.get(link) ?? []).map((breaker) => breaker.fault);
    fault.causes = unique(causes).filter((cause) => cause !== fault);
  }
}

/** Everything above a fault. It includes the fault itself only in a cycle. */
export function ancestorsOf(fault: Fault): Set<Fault> {
  const ancestors = new Set(fault.causes);
  for (const ancestor of ancestors) for (const cause of ancestor.causes) ancestors.add(cause);
  return ancestors;
}

/** Cuts each cycle above the member at which a person can break it, so that it is reported once. */
export function breakCycles(faults: Fault[]): void {
  const fittestFirst = sortBy(
    faults,
    ({ ifDeadlocked }) => !ifDeadlocked,
    ({ onlyAsSymptom }) => Boolean(onlyAsSymptom),
    rankOf,
  );
  for (const fault of fittestFirst) {
    if (!ancestorsOf(fault).has(fault)) continue;
    fault.causes = fault.causes.filter((cause) => !ancestorsOf(cause).has(fault));
    Object.assign(fault, fault.ifDeadlocked, { onlyAsSymptom: false });
  }
}

/** Leaves each fault only its nearest causes: the further ones are reached through those. */
export function keepNearestCauses(faults: Fault[]): void {
  for (const fault of faults) {
    const further = new Set(fault.causes.flatMap((cause) => [...ancestorsOf(cause)]));
    fault.causes = fault.causes.filter((cause) => !further.has(cause));
  }
}

/** A root cause is as bad as the worst thing that it leads to. */
export function raiseRoots(faults: Fault[]): void {
  for (const fault of faults) {
    for (const root of ancestorsOf(fault)) {
      if (root.causes.length === 0 && rankOf(fault) < rankOf(root)) root.severity = fault.severity;
    }
  }
}
