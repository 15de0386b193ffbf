import { electsByFlag } from '@/lib/discovery/settings';
import { Kinds } from '@/lib/snapshot/kinds';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present, unique } from '@/lib/text/collections';
import { count, listOf } from '@/lib/text/words';
import { logsOf } from '../complaints';
import type { SignalChecks } from '../finding';
import { whyUnread } from '../scene';
import { cannotAcquire, lostElection } from './api-trouble';
import { deadHolder } from './dead-holder';
import { electingWorkloads, expiredLeases, expiry } from './expiry';
import { flapping } from './flapping';
import { livenessOf } from './liveness';
import { rolloutDeadlock } from './rollout';
import { usurped } from './usurped';

export const lease: SignalChecks = {
  checks: [deadHolder, rolloutDeadlock, usurped, lostElection, cannotAcquire, expiry, flapping],
  baseline(model, operator) {
    const stateOf = (lock: (typeof operator.locks)[number]) => model.shared(livenessOf, lock).state;
    const doubtful = electingWorkloads(operator).flatMap(([, locks]) => expiredLeases(model, locks).map(stateOf));
    if (doubtful.includes('unwatched'))
      return { status: 'unknown', summary: 'Its lock cannot be watched, and looks old' };
    if (doubtful.length > 0)
      return { status: 'unknown', summary: 'Its lock looks old; watching whether it is renewed' };

    const held = operator.locks.filter((lock) => ['live', 'for-life'].includes(stateOf(lock)));
    if (held.length > 0) {
      const holders = unique(
        held.map(({ pod, holder }) => pod?.metadata.name ?? holder?.replace(/_.*/, '')).filter(present),
      );
      return {
        status: 'healthy',
        summary: `${held.length > 1 ? `${count(held.length, 'lock')} held` : 'Held'} by ${listOf(holders, 1)}`,
      };
    }
    if (operator.workloads.length === 0) return { status: 'none', summary: 'No workload to hold a lock' };
    const { unread } = model.view.list(Kinds.Lease, operator.namespace);
    const legacyWasRead = !model.view.list(Kinds.ConfigMapHeader, operator.namespace).unread;
    if (unread)
      return { status: 'unknown', summary: `Leases: ${whyUnread(unread, 'list leases.coordination.k8s.io')}` };
    const waiting = model.shared(logsOf, operator).map(({ read }) => foundValue(read)?.election?.state);
    if (waiting.includes('waiting') && !waiting.includes('leading'))
      return { status: 'unknown', summary: 'Its log ends waiting for a lock that was not found' };
    if (operator.workloads.some((workload) => electsByFlag(workload)))
      return { status: 'none', summary: 'Leader election is on, but no lock was found' };
    return {
      status: 'none',
      summary: legacyWasRead ? 'No leader election' : 'No Lease; older kinds of lock were not read',
    };
  },
};
