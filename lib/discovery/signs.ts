import { serviceAccountNameOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { memoizeWeakly } from '@/lib/text/collections';
import { mayWrite } from './crd-permissions';
import { repositoryOf, soundsLikeController } from './names';
import type { Rbac } from './rbac';
import { electsByFlag, settingsOf } from './settings';

/** Permissions that only a controller needs. They make a workload a helper of a related operator, never an operator by themselves. */
const CONTROLLER_RESOURCES = [
  'leases',
  'validatingwebhookconfigurations',
  'mutatingwebhookconfigurations',
  'apiservices',
];

/** Set up to hold a lock. One that has crashed since it was installed has never made it. */
export function usesLeaderElection(workload: Workload, rbac: Rbac): boolean {
  if (electsByFlag(workload) !== true) return false;
  // A controller that has lost its permissions to the Lease is broken, and must not lose its card for that.
  const watches = rbac.ownGrants(workload).some(({ rule }) => rule.verbs.includes('watch'));
  return watches || mayWrite(workload, rbac, ['leases']);
}

/** A mount with no volume is of a StatefulSet's claim template. */
function keepsData({ spec }: Workload): boolean {
  const { containers, volumes } = spec.template.spec;
  const mounts = containers.flatMap(({ volumeMounts }) => volumeMounts);
  return (
    volumes.some(({ persistentVolumeClaim }) => persistentVolumeClaim) ||
    mounts.some((mount) => !volumes.some(({ name }) => name === mount.name))
  );
}

/** What a custom resource owns is an operand, and what has no account of its own can reconcile nothing. */
function standsAlone({ metadata, spec }: Workload): boolean {
  return metadata.ownerReferences.length === 0 && serviceAccountNameOf(spec.template) !== 'default';
}

/** A controller keeps its state in the API server. The "controller" of Jenkins or Kafka keeps it on a disk. */
export function mayReconcile(workload: Workload): boolean {
  return standsAlone(workload) && !keepsData(workload);
}

export function runsControllerImage(workload: Workload): boolean {
  return /(^|[-/])controller$/.test(repositoryOf(workload)) && mayReconcile(workload);
}

/** Settings that only a client of the API server has. */
const CLIENT_SETTING = /leader.?elect|kubeconfig|^--.*namespace|^(POD|SYSTEM)_NAMESPACE$/i;

/** The last resort, where CRDs or RBAC cannot be read. */
export const declaresItselfOperator = memoizeWeakly((workload: Workload): boolean => {
  const { name, labels } = workload.metadata;
  if (/(^|-)(operator|controller-manager)$/.test(name) || 'olm.owner' in labels || electsByFlag(workload)) return true;
  if (!standsAlone(workload)) return false;
  const sets = (pattern: RegExp) => settingsOf(workload).some((setting) => pattern.test(setting.name));
  return (
    /(^|[-/])operator$/.test(repositoryOf(workload)) ||
    (/(^|-)controller$/.test(name) && mayReconcile(workload)) ||
    (runsControllerImage(workload) && sets(CLIENT_SETTING)) ||
    sets(/^(OPERATOR_NAME(SPACE)?|WATCH(ED)?_NAMESPACES?)$/)
  );
});

/** Whether it would be a part of an operator, if it turned out to be kin to one. */
export function looksLikeHelper(workload: Workload, rbac: Rbac): boolean {
  if (mayWrite(workload, rbac, CONTROLLER_RESOURCES)) return true;
  // Its webhook configuration may be unread, or gone.
  if (/webhook|admission|injector/.test(workload.metadata.name)) return true;
  return soundsLikeController(workload) && rbac.ownGrants(workload).length > 0;
}
