import type { Graph } from '@/lib/graph/graph';
import type { Node } from '@/lib/graph/nodes';
import type { Model } from '@/lib/model/model';
import type { Rule } from '@/lib/rules/rule';
import { groupBy, sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';
import { markFlapping, problemsAway } from './flapping';
import { treesOf, whollyFailedBy } from './hurt';
import { joinSiblings, withPeersCombined } from './peers';
import { ancestorsOf, idOf, type LinkedProblem, merged, rankOf } from './problems';

export interface Explanation {
  problems: LinkedProblem[];
  /** Problems that are still within their grace. They are not reported, and nor is their signal called healthy. */
  settling: LinkedProblem[];
  /** Ids of the problems that have no time of their own, for the monitor to time from first sight. */
  untimed: string[];
}

function byBrokenNode(problems: LinkedProblem[]) {
  const index = groupBy(
    problems.flatMap((problem) => problem.breaks.map(({ key }) => ({ key, problem }))),
    ({ key }) => key,
  );
  return ({ key }: Node) => (index.get(key) ?? []).map(({ problem }) => problem);
}

/** Leaves out each fallback whose node another problem breaks. What was only followed never displaces what led to it. */
function withoutYielding(problems: LinkedProblem[]): LinkedProblem[] {
  const breakersOf = byBrokenNode(problems);
  const stands = (problem: LinkedProblem, asking: LinkedProblem[] = []): boolean =>
    problem.role !== 'fallback' ||
    !(problem.yieldsTo ?? [problem.at])
      .flatMap(breakersOf)
      .filter(
        (other) =>
          other.rule !== problem.rule && other.role !== 'deadlock' && (problem.isFollowed || !other.isFollowed),
      )
      .some((other) => !asking.includes(other) && stands(other, [...asking, problem]));
  return problems.filter((problem) => stands(problem));
}

/** A problem's causes are those that break the nearest of its dependencies. */
function connect(graph: Graph, problems: LinkedProblem[]): void {
  const breakersOf = byBrokenNode(problems);
  for (const problem of problems) {
    const others = (node: Node) => breakersOf(node).filter((other) => other !== problem);
    const positions = uniqueBy(problem.facts, (each) => each);
    const via = positions
      .flatMap((each) => graph.walk(each, (node) => others(node).length > 0))
      .filter(({ to }) => others(to).length > 0);
    const causes = unique(via.flatMap(({ to }) => others(to)));
    const own = causes.filter(({ role }) => role !== 'shared');
    Object.assign(problem, { via, causes: own.length > 0 ? own : causes });
  }
}

/** Applies the roles, and merges what has one id. */
function standing(graph: Graph, found: LinkedProblem[]): LinkedProblem[] {
  const [symptoms, others] = [
    found.filter(({ role }) => role === 'symptom'),
    found.filter(({ role }) => role !== 'symptom'),
  ];
  const first = [...withoutYielding(others), ...symptoms];
  connect(graph, first);
  const isFounded = (problem: LinkedProblem) =>
    [...ancestorsOf(problem)].some(({ role }) => role !== 'symptom' && role !== 'shared');
  const deadlocks = first.filter((problem) => problem.role === 'deadlock' && ancestorsOf(problem).has(problem));
  const isReplaced = (problem: LinkedProblem) =>
    problem.role === 'deadlock' ? !deadlocks.includes(problem) : deadlocks.some(({ at }) => at.key === problem.at.key);
  const all = merged(
    withoutYielding([...others, ...symptoms.filter(isFounded)]).filter((problem) => !isReplaced(problem)),
  );
  connect(graph, all);
  const effects = groupBy(
    all.flatMap(({ causes }) => causes),
    (cause) => cause,
  );
  const kept = all.filter((problem) => problem.role !== 'shared' || (effects.get(problem)?.length ?? 0) > 1);
  return restrict(kept);
}

function restrict(problems: LinkedProblem[]): LinkedProblem[] {
  const kept = new Set(problems);
  for (const problem of problems) problem.causes = problem.causes.filter((cause) => kept.has(cause));
  return problems;
}

function hasSettled(model: Model, problem: LinkedProblem): boolean {
  if (!problem.transient || problem.flapping || model.settings.graceMs === 0) return true;
  if (problem.since) return model.hasSettled(problem.since);
  const firstSeen = model.view.snapshot.observations?.firstSeen;
  if (firstSeen) return model.hasSettled(firstSeen[idOf(problem)]);
  // A single reading cannot time it, except by its causes.
  const since = earliest([...ancestorsOf(problem)].map((cause) => cause.since));
  return !since || model.hasSettled(since);
}

/** What has outlasted its grace, with its whole chain: a cause is not withheld for being young, nor are its effects. */
function worthReporting(model: Model, problems: LinkedProblem[]): Set<LinkedProblem> {
  const own = problems.filter(({ isFollowed }) => !isFollowed);
  const settled = new Set(own.filter((problem) => hasSettled(model, problem)));
  const withAncestors = (some: LinkedProblem[]) => some.flatMap((problem) => [problem, ...ancestorsOf(problem)]);
  // Work under way on a part that is broken for good is not waited for.
  const isBrokenBeneath = (problem: LinkedProblem) =>
    [...ancestorsOf(problem)].some((cause) => cause.isFollowed && hasSettled(model, cause));
  const kept = new Set(
    withAncestors([...settled].filter((problem) => problem.role !== 'symptom' || isBrokenBeneath(problem))),
  );
  const isExplained = (problem: LinkedProblem) =>
    [...ancestorsOf(problem)].some((cause) => kept.has(cause) && (settled.has(problem) || cause.severity !== 'info'));
  const all = withAncestors([...kept, ...own.filter(isExplained)]);
  const isUnfounded = (problem: LinkedProblem) =>
    [problem, ...ancestorsOf(problem)].every(({ role }) => role === 'symptom');
  return new Set(all.filter((problem) => !isUnfounded(problem)));
}

/** Cuts each cycle above the member at which a person can break it, so that it is reported once. */
function breakCycles(problems: LinkedProblem[]): void {
  const fittestFirst = sortBy(
    problems,
    ({ role }) => role !== 'deadlock',
    ({ role }) => role === 'symptom',
    ({ isUnexplained }) => Boolean(isUnexplained),
    rankOf,
  );
  for (const problem of fittestFirst) {
    if (ancestorsOf(problem).has(problem))
      problem.causes = problem.causes.filter((cause) => !ancestorsOf(cause).has(problem));
  }
}

/** Leaves each problem only its nearest causes: the further ones are reached through those. */
function keepNearestCauses(problems: LinkedProblem[]): void {
  for (const problem of problems) {
    const further = new Set(problem.causes.flatMap((cause) => [...ancestorsOf(cause)]));
    problem.causes = problem.causes.filter((cause) => !further.has(cause));
  }
}

/** Severity follows impact. A root is as bad as the worst that it leads to, and critical if it keeps resources waiting. */
function spreadImpact(problems: LinkedProblem[]): void {
  const own = problems.filter(({ isFollowed }) => !isFollowed);
  const pairs = own.flatMap((effect) => [...ancestorsOf(effect)].map((cause) => ({ cause, effect })));
  for (const [cause, ofCause] of groupBy(pairs, (pair) => pair.cause)) {
    const effects = ofCause.map(({ effect }) => effect);
    const operators = unique(effects.map(({ operator }) => operator));
    if (cause.isFollowed) cause.operator = operators.length === 1 ? operators[0] : undefined;
    const stopsWork = effects.some(
      ({ peers, severity, via }) =>
        peers &&
        severity !== 'info' &&
        via.some(
          ({ to }) =>
            to.aspect === 'reconciling' ||
            (to.aspect === 'available' && operators[0]?.workloads.some((each) => each === to.object)),
        ),
    );
    if (!cause.isFollowed && cause.causes.length > 0) continue;
    const [worst] = sortBy(cause.isFollowed ? effects : [cause, ...effects], rankOf);
    cause.severity = stopsWork ? 'critical' : (worst ?? cause).severity;
  }
}

/** One error that fails every resource of an operator has stopped all its work. */
function raiseWholeFailures(model: Model, problems: LinkedProblem[]): void {
  for (const [root, tree] of treesOf(problems)) {
    const operators = whollyFailedBy(model, tree);
    if (operators.length === 0) continue;
    // A cause that was only followed colours no card, so the operator's topmost problems are raised with it.
    const topmost = tree.filter(
      (problem) =>
        operators.some((operator) => operator === problem.operator) &&
        [...ancestorsOf(problem)].every((cause) => cause.isFollowed || cause.operator !== problem.operator),
    );
    for (const problem of [root, ...topmost]) problem.severity = 'critical';
  }
}

/** Turns what the rules found into root causes with their symptoms beneath. */
export function explain(
  model: Model,
  graph: Graph,
  found: LinkedProblem[],
  rules: Rule[],
): Explanation & { above: Map<LinkedProblem, Node[]> } {
  const all = standing(graph, found);
  markFlapping(model, all, (problem) => hasSettled(model, problem));
  const kept = worthReporting(model, all);
  const untimed = all.filter(({ transient, since }) => transient && !since);
  const untimedIds = untimed.map(idOf);
  const firstSeen = model.view.snapshot.observations?.firstSeen;
  for (const problem of untimed) {
    problem.since = firstSeen?.[idOf(problem)];
    // A single reading cannot show that it has lasted.
    problem.likely ||= !firstSeen && model.settings.graceMs > 0 && !problem.isFollowed;
  }
  for (const problem of all)
    if (problem.flapping) problem.since = earliest([problem.since, problem.flapping.recurrence.since]);
  const nodesOf = ({ at, via }: LinkedProblem) => [at, ...via.map(({ from }) => from)];
  const above = new Map(all.map((problem) => [problem, [...ancestorsOf(problem)].flatMap(nodesOf)]));
  // A cause that was only followed colours no signal, so its symptom says that something is settling.
  const standsAlone = (problem: LinkedProblem) =>
    problem.role !== 'symptom' || problem.causes.some((cause) => cause.isFollowed && !kept.has(cause));
  const settling = all.filter((problem) => !kept.has(problem) && !problem.isFollowed && standsAlone(problem));

  const reported = restrict(all.filter((problem) => kept.has(problem)));
  breakCycles(reported);
  joinSiblings(reported);
  keepNearestCauses(reported);
  const problems = withPeersCombined(reported);
  for (const parent of problems.filter((problem) => !above.has(problem)))
    above.set(
      parent,
      [...ancestorsOf(parent)].map(({ at }) => at),
    );
  spreadImpact(problems);
  raiseWholeFailures(model, problems);
  return { problems: [...problems, ...problemsAway(model, problems, rules)], settling, untimed: untimedIds, above };
}
