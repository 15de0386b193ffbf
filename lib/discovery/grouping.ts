import type { Config } from '@/lib/config/schema';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { present, sortBy } from '@/lib/text/collections';
import { type Backend, groupsServedBy } from './backends';
import { clusterOperatorFamilies, clusterOperatorOver } from './cluster-operators';
import type { Family } from './family';
import { kinship, sameAccount, sameRelease } from './kinship';
import type { Lock } from './locks';
import { domainOf, soundsLikeController, soundsLikeHelper } from './names';
import { borrowsAccountOf, olmFamilies } from './olm';
import { findOwnership, type Ownership } from './ownership';
import type { Workloads } from './pods';
import type { Rbac } from './rbac';
import { electsByFlag } from './settings';

export interface Evidence {
  view: View;
  workloads: Workloads;
  rbac: Rbac;
  backends: Backend[];
  locks: Lock[];
  config: Config;
}

/** Rights that only a controller needs. They make a workload a helper of its kin, never an operator by themselves. */
const CONTROLLER_RESOURCES = [
  'leases',
  'validatingwebhookconfigurations',
  'mutatingwebhookconfigurations',
  'apiservices',
];

function hasControllerRights(workload: Workload, rbac: Rbac): boolean {
  return rbac
    .ownGrants(workload)
    .some(
      ({ rule }) =>
        rule.resources.some((resource) => CONTROLLER_RESOURCES.includes(resource)) &&
        rule.verbs.some((verb) => /update|patch|\*/.test(verb)),
    );
}

/** The last resort, where CRDs or RBAC cannot be read. */
function declaresItselfOperator(workload: Workload): boolean {
  const { name, labels } = workload.metadata;
  return /(^|-)(operator|controller-manager)$/.test(name) || 'olm.owner' in labels || electsByFlag(workload) === true;
}

function configuredFamilies({ config, workloads }: Evidence): Family[] {
  const byId = (id: string) => workloads.all.find((w) => `${namespaceOf(w)}/${w.kind}/${w.metadata.name}` === id);
  const groups = [...config.operators.group, ...config.operators.add.map((id) => [id])].map((ids) =>
    ids.map(byId).filter(present),
  );
  return groups.filter((group) => group.length > 0).map((group) => ({ workloads: group, controller: group[0] }));
}

/** Adds a family. Where it shares a workload with an earlier one they become one, and the earlier has the last word. */
function enrol(families: Family[], family: Family): void {
  const earlier = families.find(({ workloads }) => workloads.some((workload) => family.workloads.includes(workload)));
  if (earlier)
    Object.assign(earlier, {
      ...family,
      ...earlier,
      workloads: [...new Set([...earlier.workloads, ...family.workloads])],
    });
  else families.push(family);
}

/** The controller first. Nothing here changes while an operator runs, because the controller's name is the operator's id. */
function inOrderOfRank(members: Workload[], { crdsOf, statusRights }: Ownership): Workload[] {
  return sortBy(
    members,
    soundsLikeHelper,
    (workload) => -(statusRights.get(workload) ?? 0),
    (workload) => !/(^|-)(operator|controller|manager)$/.test(workload.metadata.name),
    (workload) => -(crdsOf.get(workload)?.length ?? 0),
    ({ metadata }) => metadata.name.length,
    ({ metadata }) => metadata.name,
  );
}

/** How strongly a workload belongs with a family; 0 for not at all. */
function bond(workload: Workload, family: Family, { backends }: Evidence, { crdsOf }: Ownership): number {
  const groupsOf = (member: Workload) => (crdsOf.get(member) ?? []).map(({ spec }) => spec.group);
  const members = family.workloads.filter((member) => namespaceOf(member) === namespaceOf(workload));
  if (members.length === 0) return borrowsAccountOf(family, workload) ? 1 : 0;
  const [own, theirs] = [groupsOf(workload), members.flatMap(groupsOf)];
  const kin = Math.max(...members.map((member) => kinship(workload, member)));
  const served = backends.filter((backend) => backend.workloads.includes(workload)).flatMap(groupsServedBy);
  if (own.length === 0 || (theirs.length === 0 && !family.csvs)) {
    const guardsTheirKinds = served.some((group) => theirs.includes(group));
    // Two controllers can share a base image or a prefix by chance.
    const isIndependent =
      !soundsLikeHelper(workload) && !members.some((m) => sameRelease(workload, m) || sameAccount(workload, m));
    return (guardsTheirKinds ? 2 : 0) + (isIndependent && kin < 2 ? 0 : kin);
  }
  // Both reconcile kinds of their own, so being neighbours is not enough.
  if (borrowsAccountOf(family, workload)) return 1;
  if (own.some((group) => theirs.includes(group))) return kin;
  const sameDomain = own.some((group) => theirs.some((other) => domainOf(other) === domainOf(group)));
  return sameDomain && members.some((member) => sameRelease(workload, member)) ? kin : 0;
}

/** Decides which workloads are operators, and which of them belong together. */
export function findFamilies(evidence: Evidence): { families: Family[]; ownership: Ownership } {
  const { view, workloads, rbac, backends, locks } = evidence;
  const families: Family[] = [];
  for (const family of [
    ...configuredFamilies(evidence),
    ...clusterOperatorFamilies(view, workloads),
    ...olmFamilies(view, workloads),
  ]) {
    enrol(families, family);
  }
  const placed = new Set(families.flatMap((family) => family.workloads));
  const proven = new Set([
    ...placed,
    ...backends.flatMap((backend) => backend.workloads),
    ...locks.map((lock) => lock.workload).filter(present),
  ]);
  const crds = view.list(Kinds.Crd);
  const ownership = findOwnership(crds.items, workloads, rbac, proven);
  const isBlind = crds.unread !== undefined || !rbac.readable;
  const isOperator = (workload: Workload) =>
    proven.has(workload) ||
    ownership.crdsOf.has(workload) ||
    Boolean(ownership.statusRights.get(workload)) ||
    (isBlind && declaresItselfOperator(workload));
  const mayHelp = (workload: Workload) =>
    hasControllerRights(workload, rbac) || (soundsLikeController(workload) && rbac.ownGrants(workload).length > 0);

  const candidates = inOrderOfRank(
    workloads.all.filter((w) => !placed.has(w) && (isOperator(w) || mayHelp(w))),
    ownership,
  );
  for (const workload of sortBy(
    candidates,
    (candidate) => !isOperator(candidate),
    (candidate) => !ownership.crdsOf.has(candidate),
  )) {
    const overseer = isOperator(workload)
      ? clusterOperatorOver(families, namespaceOf(workload), workload.metadata.name)
      : undefined;
    const [closest] = sortBy(
      families.map((family) => ({ family, bond: bond(workload, family, evidence, ownership) })),
      (entry) => -entry.bond,
    );
    const family = overseer ?? (closest?.bond ? closest.family : undefined);
    if (family && borrowsAccountOf(family, workload)) family.controller ??= workload;
    if (family) family.workloads.push(workload);
    else if (isOperator(workload)) families.push({ workloads: [workload] });
  }
  for (const family of families) {
    const isInstalled = (workload: Workload) => placed.has(workload);
    family.workloads = sortBy(
      inOrderOfRank(family.workloads, ownership),
      (workload) => workload !== family.controller,
      (workload) => !isInstalled(workload),
    );
  }
  return { families, ownership };
}
