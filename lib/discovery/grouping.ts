import type { Config } from '@/lib/config/schema';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { present, sortBy } from '@/lib/text/collections';
import type { Backend } from './backends';
import { bond } from './bond';
import { clusterOperatorFamilies, clusterOperatorOver } from './cluster-operators';
import type { Family } from './family';
import type { Lock } from './locks';
import { soundsLikeHelper } from './names';
import { borrowsAccountOf, olmFamilies } from './olm';
import { findOwnership, type Ownership } from './ownership';
import type { Workloads } from './pods';
import type { Rbac } from './rbac';
import { campaigns, declaresItselfOperator, looksLikeHelper } from './signs';

export interface Evidence {
  view: View;
  workloads: Workloads;
  rbac: Rbac;
  backends: Backend[];
  locks: Lock[];
  config: Config;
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
    ownership.reconcilers.has(workload) ||
    campaigns(workload, rbac) ||
    (isBlind && declaresItselfOperator(workload));
  const mayHelp = (workload: Workload) => ownership.statusRights.has(workload) || looksLikeHelper(workload, rbac);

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
      families.map((family) => ({ family, bond: bond(workload, family, backends, ownership) })),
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
