import { createHash } from 'node:crypto';
import { causeOfType, decidingCause } from '@/lib/errors/parse';
import type { Edge } from '@/lib/graph/nodes';
import { identityOf, persists } from '@/lib/model/errors/observed';
import { PEERS_FOR_SHARED_CAUSE } from '@/lib/model/thresholds';
import type { Problem } from '@/lib/rules/rule';
import { groupBy, present, type Some, sortBy, sum } from '@/lib/text/collections';
import { idOf, type LinkedProblem, linked } from './problems';

const LOGGED_ERROR = 'reconcile/persistent-error';

/**
 * A resource's finding has its cause in its id. Links hold these spellings, so they stay as they are, and causes of
 * other types add nothing.
 */
function causeInId({ via, causes }: LinkedProblem): string | undefined {
  const own = causes.filter(({ isFollowed }) => !isFollowed).flatMap(({ breaks }) => breaks.map(({ key }) => key));
  const isFromLog = ({ error }: Edge) => error?.source === 'log' || error?.source === 'exit';
  const edges = via.filter(
    (edge) =>
      edge.error &&
      own.includes(edge.to.key) &&
      (!isFromLog(edge) || persists(edge.error)) &&
      !(isFromLog(edge) && causeOfType(edge.error.causes, 'no-kind')),
  );
  const spell = ({ to, error }: Edge) => {
    const cause = error && decidingCause(error.causes);
    if (to.backend) return `backend:${to.backend.key}`;
    if (cause?.type === 'discovery') return `api:${cause.groupVersions[0]}`;
    if (cause?.type === 'forbidden')
      return `permissions:${cause.serviceAccount.namespace}/${cause.serviceAccount.name}`;
    if (cause?.type === 'no-kind') return `crds:${cause.group}`;
    return cause?.type === 'net' && cause.reason === 'no-such-host' ? `host:${cause.host}` : undefined;
  };
  const isEcho = causes.some(({ rule }) => rule.code === LOGGED_ERROR);
  return edges.some(isFromLog) || isEcho ? 'logged' : edges.map(spell).find(present);
}

function withVariant(problem: LinkedProblem, part: string | undefined): void {
  problem.variant = [problem.variant, part].filter(Boolean).join(':') || undefined;
}

/** The id from before the cause was found becomes an alias. */
function withCause(problem: LinkedProblem, cause: string | undefined): void {
  if (!cause) return;
  const { object, variant, aliases = [] } = problem;
  problem.aliases = [
    { object, variant },
    ...aliases.flatMap((alias) => [alias, { ...alias, variant: [alias.variant, cause].filter(Boolean).join(':') }]),
    // While one resource has a logged error, that error is its finding.
    ...(cause === 'logged' && object.kind === problem.at.ref.kind ? [{ code: LOGGED_ERROR, object }] : []),
  ];
  withVariant(problem, cause);
}

/** With no cause found, two resources in different namespaces that say no more than "Failed" have nothing in common. */
function haveSharedCause(group: Some<LinkedProblem>): boolean {
  const [{ causes, peers, object }] = group;
  const mayBeChance =
    causes.length === 0 && peers?.isVague && group.some((each) => each.object.namespace !== object.namespace);
  return sum(group.map((each) => each.peers?.count ?? 1)) >= (mayBeChance ? PEERS_FOR_SHARED_CAUSE : 2);
}

/** Puts one problem above those of a rule that fail alike. Each of them keeps its own finding, and so its id. */
export function withPeersCombined(problems: LinkedProblem[]): LinkedProblem[] {
  const members = problems.filter(({ peers }) => peers);
  const keyOfPeers = ({ rule, peers, causes }: LinkedProblem) =>
    [rule.code, peers?.kind, ...(causes.length > 0 ? causes.map(idOf) : [peers?.error])].join(' ');
  const groups = [
    ...groupBy(
      sortBy(members, ({ since }) => since ?? '~'),
      keyOfPeers,
    ),
  ];
  const parents = new Map<string, LinkedProblem>();
  for (const [key, group] of groups) {
    const [first] = group;
    const cause = causeInId(first);
    for (const member of group) withCause(member, cause);
    if (!first.rule.combine || !haveSharedCause(group)) continue;
    const facts = first.rule.combine(group.map((each) => each.facts[0]) as Some<Problem>);
    const parent = {
      ...linked(first.rule, first, facts, false),
      facts: [facts],
      causes: first.causes,
      via: first.via,
      aliases: [],
    } satisfies LinkedProblem;
    withCause(parent, cause);
    // The group that has failed longest has the plain id.
    if (parents.has(idOf(parent))) withVariant(parent, createHash('sha256').update(key).digest('hex').slice(0, 8));
    parents.set(idOf(parent), parent);
    for (const member of group) Object.assign(member, { causes: [parent], via: [] });
  }
  return [...problems, ...parents.values()];
}

/** Parts of one resource that fail with the same error have one fault, so the first stands above the others. */
export function joinSiblings(problems: LinkedProblem[]): void {
  const effectsOf = (cause: LinkedProblem) => problems.filter(({ causes }) => causes.includes(cause));
  const parts = problems.filter(({ isFollowed, causes, errors }) => isFollowed && causes.length === 0 && errors?.[0]);
  const keyOfSiblings = (part: LinkedProblem) =>
    [part.rule.code, part.errors?.map(identityOf), effectsOf(part).map(idOf)].join(' ');
  for (const [first, ...others] of groupBy(parts, keyOfSiblings).values())
    for (const other of others) other.causes = [first];
}
