import type { Card } from '@/lib/pages/overview';
import type { SignalName, Status } from '@/lib/report/schema';
import { statusOf } from '@/lib/report/status';
import { type CauseTree, membersOf } from '@/lib/report/tree';

export interface Filters {
  status?: string;
  signal?: SignalName;
  namespace?: string;
}

/** A signal alone keeps those for which it is not healthy. With a status, it keeps those for which it has that status. */
export function keepsCard({ status, signal, namespace }: Filters, card: Card): boolean {
  const evaluated: Status | 'none' = signal ? card.signals[signal].status : card.status;
  const fits = status ? evaluated === status : !signal || (evaluated !== 'healthy' && evaluated !== 'none');
  return fits && (!namespace || card.namespace === namespace);
}

/** A cause stays if any of its findings fits: the cause of what you are looking at is often elsewhere. */
export function keepsTree({ status, signal, namespace }: Filters, tree: CauseTree): boolean {
  return membersOf(tree).some(
    (finding) =>
      (!status || statusOf(finding) === status) &&
      (!signal || finding.signal === signal) &&
      (!namespace || finding.object.namespace === namespace || finding.operator?.startsWith(`${namespace}/`)),
  );
}
