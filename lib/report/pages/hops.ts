import type { Fault } from '@/lib/causes/fault';
import { ancestorsOf } from '@/lib/causes/graph';
import { CATALOGUE } from '@/lib/checks/catalogue';
import { unique } from '@/lib/text/collections';

/** One step of a drawn chain: a call's way to a webhook, or an operator's way out of a catalog. */
export interface Hop {
  label: string;
  name: string;
  detail: string;
  /** `broken` is where the fault lies, and `affected` suffers from it. */
  state: 'ok' | 'broken' | 'affected' | 'unknown' | 'none';
  /** What is wrong here, in a few words. */
  fault?: string;
}

export function withAncestors(faults: Fault[]): Fault[] {
  const all = unique(faults.flatMap((fault) => [fault, ...ancestorsOf(fault)]));
  return all.filter(({ severity }) => severity !== 'info');
}

/** Lays faults over a chain. A hop is the broken one when no other hop of the chain explains its fault. */
export function markHops<H extends Hop>(hops: H[], faults: Fault[], liesAt: (fault: Fault, hop: H) => boolean): H[] {
  return hops.map((hop) => {
    const isElsewhere = (cause: Fault) => !liesAt(cause, hop) && hops.some((other) => liesAt(cause, other));
    const here = faults.filter((fault) => liesAt(fault, hop));
    const origins = here.filter((fault) => ![...ancestorsOf(fault)].some(isElsewhere));
    const fault = origins.find(({ causes }) => causes.length === 0) ?? origins[0] ?? here[0];
    if (!fault) return hop;
    return {
      ...hop,
      state: origins.length > 0 ? 'broken' : 'affected',
      fault: CATALOGUE.get(fault.code)?.title ?? fault.code,
    };
  });
}
