import { serviceAccountNameOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { memoizeWeakly } from '@/lib/text/collections';
import { mayWrite } from './crd-permissions';
import { repositoryOf, soundsLikeController } from './names';
import type { Rbac } from './rbac';
import { electsByFlag, settingsOf } from './settings';

/** Rights that only a controller needs. They make a workload a helper of its kin, never an operator by themselves. */
const CONTROLLER_RESOURCES = [
  'leases',
  'validatingwebhookconfigurations',
  'mutatingwebhookconfigurations',
  'apiservices',
];

/** Set up to hold a lock. One that has crashed since it was installed has never made it. */
export function usesLeaderElection(workload: Workload, rbac: Rbac): boolean {
  return electsByFlag(workload) === true && mayWrite(workload, rbac, ['leases']);
}

/** The last resort, where CRDs or RBAC cannot be read. */
export const declaresItselfOperator = memoizeWeakly((workload: Workload): boolean => {
  const { name, labels, ownerReferences } = workload.metadata;
  if (/(^|-)(operator|controller-manager)$/.test(name) || 'olm.owner' in labels || electsByFlag(workload)) return true;
  // What a custom resource owns is an operand, and what has no account of its own can reconcile nothing.
  if (ownerReferences.length > 0 || serviceAccountNameOf(workload.spec.template) === 'default') return false;
  return (
    /(^|[-/])operator$/.test(repositoryOf(workload)) ||
    [name, repositoryOf(workload)].some((text) => /(^|[-/])controller$/.test(text)) ||
    settingsOf(workload).some((setting) => /^(OPERATOR_NAME(SPACE)?|WATCH(ED)?_NAMESPACES?)$/.test(setting.name))
  );
});

/** Whether it would be a part of an operator, if it turned out to be kin to one. */
export function looksLikeHelper(workload: Workload, rbac: Rbac): boolean {
  if (mayWrite(workload, rbac, CONTROLLER_RESOURCES)) return true;
  // Its webhook configuration may be unread, or gone.
  if (/webhook|admission|injector/.test(workload.metadata.name)) return true;
  return soundsLikeController(workload) && rbac.ownGrants(workload).length > 0;
}
