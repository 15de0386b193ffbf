import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy, sortBy } from '@/lib/text/collections';
import type { Operator } from './inventory';
import { wordsOf } from './names';
import { otherRelease, sameAccount, sameImage, sameInstallScore, samePublisher, sameRelease } from './same-install';

type Candidate = Pick<Operator, 'workloads' | 'products' | 'crds'>;

function isNodeAgentOf(workload: Workload, member: Workload): boolean {
  if (workload.kind !== 'DaemonSet') return false;
  const [own, theirs] = [workload, member].map(({ metadata }) => wordsOf(metadata.name)[0]);
  const isNamedAlike = (own !== undefined && own === theirs) || sameRelease(workload, member);
  return sameAccount(workload, member) || (isNamedAlike && samePublisher(workload, member));
}

/** What a custom resource owns is an operand, unless the operator itself came from that resource. */
function isOperand({ metadata }: Workload, member: Workload): boolean {
  return metadata.ownerReferences.some(
    ({ kind, name }) => !member.metadata.ownerReferences.some((owner) => owner.kind === kind && owner.name === name),
  );
}

function isListedBy({ products }: Candidate, { metadata }: Workload): boolean {
  return products.some(({ components }) => components && new RegExp(components).test(metadata.name));
}

/** How strongly a workload is a part of an operator in its namespace; 0 for not at all. */
function partScore(workload: Workload, operator: Candidate): number {
  const scores = operator.workloads.map((member) => {
    if (namespaceOf(member) !== namespaceOf(workload) || isOperand(workload, member)) return 0;
    const score = sameInstallScore(workload, member);
    if (isListedBy(operator, workload)) return score + 1;
    if (otherRelease(workload, member)) return 0;
    return (sameImage(workload, member) && score > 1) || isNodeAgentOf(workload, member) ? score + 1 : 0;
  });
  return Math.max(0, ...scores);
}

/**
 * The workloads that reconcile nothing, and that an operator cannot work without: its own program in another role, its
 * agent on each node, and what its product lists.
 */
export function findComponents<T extends Candidate>(operators: T[], unplaced: Workload[]): Map<T, Workload[]> {
  const byNamespace = groupBy(operators, ({ workloads: [controller] }) => controller && namespaceOf(controller));
  const installers = operators.filter(({ products }) => products.some(({ components }) => components));
  const pairs = unplaced.flatMap((workload) => {
    const neighbours = (byNamespace.get(namespaceOf(workload)) ?? []).filter((each) => partScore(workload, each) > 0);
    const installs = (each: T) =>
      each.workloads.length > 0 &&
      isListedBy(each, workload) &&
      workload.metadata.ownerReferences.some(({ kind }) => each.crds.some(({ spec }) => spec.names.kind === kind));
    const operator = sortBy(neighbours, (each) => -partScore(workload, each))[0] ?? installers.find(installs);
    return operator ? { operator, workload } : [];
  });
  const byOperator = groupBy(pairs, ({ operator }) => operator);
  return new Map([...byOperator].map(([operator, own]) => [operator, own.map(({ workload }) => workload)]));
}
