import type { ProbeType } from '@/lib/cluster/probe-type';
import type { Probe } from '@/lib/snapshot/requests';

/** Returns the function that makes a request for `View.probe`. */
export function defineProbe<Target extends object, Result>(definition: ProbeType<Target, Result>) {
  const request = (target: Target & Pick<Probe, 'inputs' | 'series' | 'suspect'>): Probe<Result> & Target => ({
    ...target,
    type: definition.type,
    key: [definition.type, definition.key(target)].filter(Boolean).join('|'),
    definition,
  });
  return Object.assign(request, { definition });
}
