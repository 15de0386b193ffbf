import type { Graph } from '@/lib/graph/graph';
import type { Reached } from '@/lib/graph/nodes';
import { tlsFailureOf } from '@/lib/model/certificates/tls';
import { certificateUsesOf } from '@/lib/model/certificates/uses';
import type { ObservedError } from '@/lib/model/errors/observed';
import { identityOf } from '@/lib/model/errors/observed';
import { logErrorsOf } from '@/lib/model/errors/streams';
import type { Model } from '@/lib/model/model';
import { isAsked } from '@/lib/model/resources/asked';
import { listingsOfKind } from '@/lib/model/resources/listings';
import { rewritesOf } from '@/lib/model/resources/rewrites';
import { troubledResources } from '@/lib/model/resources/states';
import { statusLoopIn } from '@/lib/model/resources/status-loops';
import { MAX_DEPTH } from '@/lib/model/thresholds';
import { withTellingConditions } from '@/lib/model/webhooks/failed-calls';
import { inspectionOf } from '@/lib/model/webhooks/inspection';
import type { Rule, Signal } from '@/lib/rules/rule';
import { mapInSteps, present, sortBy } from '@/lib/text/collections';
import { messageOf } from '@/lib/text/words';
import { idOf, type LinkedProblem, linked, rankOf } from './problems';

/** What a rule threw, by its signal. That signal is then unknown, and the other rules still count. */
export type Crashes = Map<Signal, string>;

export function guarded<T>(crashes: Crashes, signal: Signal, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    crashes.set(signal, messageOf(error));
    return undefined;
  }
}

function reachedFrom(model: Model, graph: Graph, problems: LinkedProblem[]): Reached {
  // A note is worth the reads that following it costs only while its error goes on.
  const goesOn = ({ source }: ObservedError) => source === 'log' || source === 'event';
  const worthIt = sortBy(
    problems.filter(({ severity, isFollowed, errors }) => isFollowed || severity !== 'info' || errors?.some(goesOn)),
    ({ at }) => !isAsked(model, at.object),
    rankOf,
    idOf,
  );
  const errors = worthIt.flatMap((problem) => problem.errors ?? []);
  graph.follow(errors);
  return {
    edges: worthIt.flatMap((problem) => graph.walk(problem)),
    errors: errors.filter((error) => graph.isFollowed(error)),
  };
}

function sizeOf({ edges, errors }: Reached): number {
  return new Set([...edges.map(({ to }) => to.key), ...errors.map(identityOf)]).size;
}

/** The first rule to ask for these would otherwise work them out for the whole cluster in one step. */
function* gatherSharedFacts(model: Model, crashes: Crashes): Generator<void> {
  const { operators, backends } = model.inventory;
  const kinds = operators.flatMap(({ crds }) => crds);
  const each = <T, U>(signal: Signal, subjects: T[], gather: (model: Model, subject: T) => U) =>
    mapInSteps(subjects, (subject) => guarded(crashes, signal, () => gather(model, subject)));
  yield* each('reconcile', operators, logErrorsOf);
  const listings = (yield* each('reconcile', kinds, listingsOfKind)).filter(present).flat();
  yield* each('reconcile', listings, troubledResources);
  yield* each('reconcile', listings, statusLoopIn);
  yield* each('reconcile', operators, rewritesOf);
  yield* each('webhooks', listings, (_, { items }) => withTellingConditions(items));
  yield* each('webhooks', backends, (_, entry) => tlsFailureOf(model, inspectionOf(model, entry)));
  yield* each('certificates', operators, certificateUsesOf);
}

/** Checks every rule's subjects, then whatever their problems depend on, and so on. It pauses after each step. */
export function* findProblems(
  model: Model,
  graph: Graph,
  rules: Rule[],
  crashes: Crashes,
): Generator<void, LinkedProblem[]> {
  const check = (rule: Rule, subjectsOf: () => Iterable<object> | undefined, isFollowed: boolean) =>
    guarded(crashes, rule.signal, () =>
      [...(subjectsOf() ?? [])].flatMap((subject) => {
        const problem = rule.check(subject, model);
        return problem ? linked(rule, subject, problem, isFollowed) : [];
      }),
    ) ?? [];

  yield* gatherSharedFacts(model, crashes);
  const own: LinkedProblem[] = [];
  for (const rule of rules) {
    own.push(...check(rule, () => rule.on?.(model), false));
    yield;
  }
  let followed: LinkedProblem[] = [];
  for (let depth = 0, size = 0; ; depth += 1) {
    const reached = reachedFrom(model, graph, [...own, ...followed]);
    if (depth === MAX_DEPTH || sizeOf(reached) === size) return [...own, ...followed];
    size = sizeOf(reached);
    followed = rules.flatMap((rule) => check(rule, () => rule.alsoOn?.(model, reached), true));
    yield;
  }
}
