import { isActive, isReady, replicasOf, statusesOf } from '@/lib/snapshot/objects';
import { sum } from '@/lib/text/collections';
import { count } from '@/lib/text/words';
import type { SignalChecks } from '../finding';
import { listPods, whyUnread } from '../scene';
import { egressDenied } from './egress';
import { evictions } from './evictions';
import { podFaults } from './pods';
import { isStandby } from './readiness';
import { missingReplicas } from './replicas';

export const workload: SignalChecks = {
  checks: [egressDenied, podFaults, missingReplicas, evictions],
  baseline(model, operator) {
    const [controller] = operator.workloads;
    if (!controller) {
      const isInstalled =
        operator.clusterOperator || operator.csvs?.length || operator.extension?.status.install.bundle.name;
      return isInstalled
        ? { status: 'unknown', summary: 'Its workload was not found among those read' }
        : { status: 'none', summary: 'Not installed' };
    }
    const listings = operator.workloads.map((member) => ({ member, ...model.shared(listPods, member) }));
    const unread = listings.find((listing) => listing.unread)?.unread;
    if (unread) return { status: 'unknown', summary: `Pods: ${whyUnread(unread, 'list pods')}` };
    if (replicasOf(controller).wanted === 0)
      return { status: 'unknown', summary: 'Scaled to zero, so there is nothing to check' };
    const idle = listings.find(({ member, items }) => replicasOf(member).wanted > 0 && !items.some(isReady));
    if (idle) return { status: 'unknown', summary: `No ready pod of ${idle.member.metadata.name} was seen` };

    const pods = listings.flatMap(({ items }) => items).filter(isActive);
    const standbys = listings.flatMap(({ items }) =>
      items.filter((pod) => isActive(pod) && !isReady(pod) && isStandby(model, { operator }, pod, items)),
    );
    const restarts = sum(pods.flatMap(statusesOf).map(({ restartCount = 0 }) => restartCount));
    const parts = [
      `${pods.filter(isReady).length} of ${count(pods.length, 'pod')} ready`,
      standbys.length > 0 && `${standbys.length} on standby`,
      restarts > 0 && count(restarts, 'restart'),
    ];
    return { status: 'healthy', summary: parts.filter(Boolean).join(', ') };
  },
};
