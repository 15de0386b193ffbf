import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { type Backend, groupsServedBy } from './backends';
import { domainOf, soundsLikeHelper } from './names';
import { borrowsAccountOf } from './olm';
import type { Ownership } from './ownership';
import { areCopies, sameAccount, sameImage, sameInstallScore, samePublisher, sameRelease } from './same-install';
import type { WorkloadGroup } from './workload-group';

/** Two programs that each call themselves an operator and share neither a kind nor an account, even from one vendor. */
function areSeparateProducts(a: Workload, b: Workload, { crdsOf }: Ownership): boolean {
  const standsAlone = ({ metadata }: Workload) => /(^|-)(operator|controller-manager)$/.test(metadata.name);
  const shareKind = crdsOf.get(a)?.some((crd) => crdsOf.get(b)?.includes(crd));
  return standsAlone(a) && standsAlone(b) && !shareKind && !sameAccount(a, b) && !sameImage(a, b);
}

/** How strongly a workload belongs with a group; 0 for not at all. */
export function groupAffinity(
  workload: Workload,
  workloadGroup: WorkloadGroup,
  backends: Backend[],
  ownership: Ownership,
): number {
  const groupsOf = (member: Workload) => (ownership.crdsOf.get(member) ?? []).map(({ spec }) => spec.group);
  const members = workloadGroup.workloads.filter((member) => namespaceOf(member) === namespaceOf(workload));
  if (members.length === 0) return borrowsAccountOf(workloadGroup, workload) ? 1 : 0;
  if (
    !borrowsAccountOf(workloadGroup, workload) &&
    members.some((member) => areSeparateProducts(workload, member, ownership) || areCopies(workload, member))
  )
    return 0;
  const [own, theirs] = [groupsOf(workload), members.flatMap(groupsOf)];
  const score = Math.max(...members.map((member) => sameInstallScore(workload, member)));
  const someMember = (sign: (a: Workload, b: Workload) => boolean) => members.some((member) => sign(workload, member));
  if (own.length === 0 || (theirs.length === 0 && !workloadGroup.csvs)) {
    const served = backends.filter((backend) => backend.workloads.includes(workload)).flatMap(groupsServedBy);
    // Two controllers can share a base image or a prefix by chance.
    const isIndependent =
      !soundsLikeHelper(workload) && !someMember(sameRelease) && !someMember(sameAccount) && score < 2;
    return (served.some((group) => theirs.includes(group)) ? 2 : 0) + (isIndependent ? 0 : score);
  }
  // Both reconcile kinds of their own, so being neighbours is not enough.
  if (borrowsAccountOf(workloadGroup, workload)) return 1;
  if (own.some((group) => theirs.includes(group))) return score + Number(someMember(samePublisher));
  const sameDomain = own.some((group) => theirs.some((other) => domainOf(other) === domainOf(group)));
  return sameDomain && someMember(sameRelease) ? score : 0;
}
