import { isSidecar } from '@/lib/discovery/names';
import { type Kind, Kinds, resourceName } from '@/lib/snapshot/kinds';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { isRefused, isUnread } from '@/lib/snapshot/snapshot';
import { sum } from '@/lib/text/collections';
import { count } from '@/lib/text/words';
import { logsOf } from '../complaints';
import type { SignalChecks } from '../finding';
import { whyUnread } from '../scene';
import { forbidden } from './forbidden';
import { missingCrd } from './missing-crd';
import { stuckNamespaces } from './namespaces';
import { blockedByBackends, persistentErrors } from './persistent';
import { resourcesOf } from './resources';
import { rewriteLoops } from './rewrites';
import { resourceStates } from './states';
import { statusLoops } from './status-loops';
import { unresolvedNames } from './unresolved';

export const reconcile: SignalChecks = {
  checks: [
    forbidden,
    missingCrd,
    unresolvedNames,
    blockedByBackends,
    persistentErrors,
    resourceStates,
    stuckNamespaces,
    rewriteLoops,
    statusLoops,
  ],
  baseline(model, operator) {
    if (operator.workloads.length === 0) return { status: 'none', summary: 'No workload that reconciles' };
    const logs = model.shared(logsOf, operator).map(({ read }) => read);
    const listings = model.shared(resourcesOf, operator);
    const unreadLog = logs.find(isUnread);
    const unreadKinds = listings.filter(({ unread }) => unread).length;
    const total = sum(listings.map(({ items }) => items.length));
    const logsWereRead = logs.length > 0 && !unreadLog;
    // An operator with no resources has shown nothing by having none that fail.
    if (!logsWereRead && total === 0)
      return {
        status: 'unknown',
        summary: `Logs: ${unreadLog ? whyUnread(unreadLog, 'get pods/log') : 'no running container was seen'}`,
      };
    // Each hides a whole class of fault: an operator can ignore a resource without a word, or fail without a trace in it.
    const denied = [
      { what: 'Logs', unread: logs.find(isRefused), permission: 'get pods/log' },
      { what: 'CRDs', unread: model.view.list(Kinds.Crd).unread, permission: `list ${resourceName(Kinds.Crd)}` },
      // Its rights are what tells which kinds are its own.
      ...(operator.crds.length > 0 ? [] : [Kinds.ClusterRole, Kinds.ClusterRoleBinding]).map((kind: Kind) => ({
        what: `${kind.kind}s`,
        unread: model.view.list(kind).unread,
        permission: `list ${resourceName(kind)}`,
      })),
      ...listings.map(({ crd, unread }) => ({
        what: crd.spec.names.kind,
        unread,
        permission: `list ${crd.metadata.name}`,
      })),
    ].find(({ unread }) => isRefused(unread));
    if (denied?.unread)
      return { status: 'unknown', summary: `${denied.what}: ${whyUnread(denied.unread, denied.permission)}` };
    const runs = (pod: Pod) =>
      pod.status.containerStatuses.some(({ name, state }) => state.running && !isSidecar(name));
    const pods = operator.workloads.slice(0, 1).flatMap((controller) => model.podsOf(controller));
    if (pods.length > 0 && !pods.some(runs)) return { status: 'unknown', summary: 'Its controller is not running' };
    const parts = [
      listings.length > unreadKinds && count(total, 'resource'),
      logsWereRead ? 'nothing failing in the log' : 'logs not read',
      unreadKinds > 0 && `${count(unreadKinds, 'kind')} not read in full`,
    ];
    const summary = parts.filter(Boolean).join('; ');
    return { status: 'healthy', summary: summary.charAt(0).toUpperCase() + summary.slice(1) };
  },
};
