import type { Operator } from '@/lib/discovery/inventory';
import type { Model } from '@/lib/model/model';
import { isCustomResource, isOfOlm } from '@/lib/model/resources/listings';
import { partStateOf } from '@/lib/model/resources/parts';
import type { Finding, Report } from '@/lib/report/schema';
import { SIGNAL_TITLES, worstOf } from '@/lib/report/status';
import { faultInWords } from '@/lib/report/wording';
import { SIGNALS } from '@/lib/rules/rule';
import { Kinds } from '@/lib/snapshot/kinds';
import { excerpt, listOf } from '@/lib/text/words';
import type { Explanation } from '../explain';
import { ancestorsOf, idOf, type LinkedProblem } from '../problems';
import { reconcileBaseline } from '../signals/reconcile';
import type { Link } from './chain';

/** "Cluster db → Pod db-1 Pending → StorageClass gp3: does not exist". `fault` is a root cause, or what the last link says. */
export function chainInWords(model: Model, chain: Link[], fault: Finding | string): string {
  const words = chain.map(({ ref, object }, index) => {
    const state = index < chain.length - 1 && object && !isCustomResource(object) && partStateOf(model, object);
    return `${ref.kind} ${ref.name}${state && !state.ready ? ` ${state.detail}` : ''}`;
  });
  return `${words.join(' → ')}: ${typeof fault === 'string' ? excerpt(fault, 240) : faultInWords(fault)}.`;
}

/** Whether a problem is about one of the operator's resources, or only reports what the resources' own faults cause. */
function isOfResources(problem: LinkedProblem, operator: Operator): boolean {
  const { peers, object, rule } = problem;
  if (peers || operator.crds.some(({ spec }) => spec.names.kind === object.kind)) return true;
  const isOwnObject = ({ object: { namespace } }: LinkedProblem) => !namespace || namespace === operator.namespace;
  const causes = [...ancestorsOf(problem)];
  return (
    rule.signal === 'reconcile' &&
    causes.length > 0 &&
    (causes.some((cause) => cause.peers) || !causes.some(isOwnObject))
  );
}

/**
 * Says whether the operator is at fault. Its card cannot, since a failing resource colours that too.
 * `isNeglected`: the resource is at fault with no cause found, and its own status reports no failure.
 */
export function operatorInWords(
  model: Model,
  { operators, findings }: Report,
  { problems, settling }: Explanation,
  operator: Operator,
  path: LinkedProblem[],
  isNeglected: boolean,
): string | undefined {
  const card = operators.find(({ id }) => id === operator.id);
  if (!card) {
    // OLM itself reconciles its kinds, and a catalog or an OperatorGroup belongs to no one operator.
    if (operator.crds.some(isOfOlm)) return undefined;
    const isBlind =
      !model.inventory.rbac.readable || model.view.list(Kinds.Crd).unread || model.view.list(Kinds.Deployment).unread;
    return isBlind ? 'Its operator is not in what could be read.' : 'No operator was found for its kind.';
  }
  const isFault = (problem: LinkedProblem) =>
    problem.severity !== 'info' &&
    problem.affects.some((each) => each.operator === operator) &&
    !isOfResources(problem, operator);
  const root = path.at(-1);
  if (root && isFault(root)) return `The fault is with the operator, ${card.id}.`;
  if (path.some(isFault)) return `The operator, ${card.id}, fails from the same cause.`;
  const ids = problems.filter(isFault).map(idOf);
  const other = findings.find(({ id }) => ids.includes(id));
  if (other) return `The operator, ${card.id}, has a fault of its own: ${excerpt(other.headline)}.`;
  if (settling.some(isFault)) return `The operator, ${card.id}, is settling.`;
  const told = operator.summary?.signals ?? {};
  const worst = worstOf(Object.values(told));
  if (worst === 'failing' || worst === 'degraded') return `The operator, ${card.id}, is ${worst}.`;
  if (isNeglected) return `The operator, ${card.id}, is running, but fails to reconcile this resource.`;
  const unknown = SIGNALS.filter((signal) =>
    signal === 'reconcile'
      ? (told.reconcile ?? reconcileBaseline(model, operator).status) === 'unknown'
      : card.signals[signal].status === 'unknown',
  );
  return unknown.length > 0
    ? `The operator, ${card.id}, could not be checked in full (${listOf(unknown.map((signal) => SIGNAL_TITLES[signal]))}).`
    : 'The operator is healthy.';
}
