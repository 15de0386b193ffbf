import type { Graph } from '@/lib/graph/graph';
import type { Node } from '@/lib/graph/nodes';
import { issuerOf } from '@/lib/model/certificates/issuance';
import type { Model } from '@/lib/model/model';
import { isPod } from '@/lib/model/pods/owners';
import { asCertificate, type Match } from '@/lib/model/resources/asked';
import { isCustomResource } from '@/lib/model/resources/listings';
import type { Part } from '@/lib/model/resources/parts';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, type Ref, refOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type LinkedProblem, rankOf } from '../problems';

export interface Link {
  ref: Ref;
  object?: KubeObject;
}

const linkTo = (object: KubeObject): Link => ({ ref: refOf(object), object });

/** The problem that only stands above resources that fail alike. */
const isOfKind = ({ peers, object, unreconciled }: LinkedProblem) =>
  peers !== undefined && object.kind === (unreconciled ? 'APIGroup' : Kinds.Crd.kind);

/** A problem and its worst cause, and so on up to a root. */
export function pathToRoot(problem: LinkedProblem): LinkedProblem[] {
  const [cause] = sortBy(problem.causes, rankOf);
  const above = cause ? pathToRoot(cause) : [];
  return isOfKind(problem) ? above : [problem, ...above];
}

/** The objects that the graph passes on its way from a problem to its cause. */
function between(graph: Graph, effect: LinkedProblem, cause: LinkedProblem): Link[] {
  const isBroken = ({ key }: Node) => cause.breaks.some((node) => node.key === key);
  const edges = graph.walk(effect, isBroken);
  const nodes: Node[] = [];
  for (let edge = edges.find(({ to }) => isBroken(to)); edge && edge.from.key !== effect.at.key; ) {
    const { from } = edge;
    nodes.unshift(from);
    edge = edges.find(({ to }) => to.key === from.key);
  }
  return nodes.flatMap(({ object }) => (object ? linkTo(object) : []));
}

/** A problem of a pod is reported on its workload, and the chain names both. */
function linksOf({ object, at, facts: [facts] }: LinkedProblem): Link[] {
  const own = { ref: object, object: at.object && keyOf(at.object) === keyOf(object) ? at.object : undefined };
  const { pod, owner } = facts as { pod?: KubeObject; owner?: KubeObject };
  return isPod(pod) && owner && keyOf(owner) === keyOf(object) ? [linkTo(owner), linkTo(pod)] : [own];
}

/** The newest part that is not ready, and what is not ready beneath that. */
function unreadyBranch(parts: Part[], depth = 1): Link[] {
  const [part] = sortBy(
    parts.filter((each) => each.depth === depth && each.ready === false),
    ({ object }) => object.kind === Kinds.Claim.kind,
    ({ object }) => -toMs(object.metadata.creationTimestamp) || 0,
  );
  if (!part) return [];
  const after = parts.slice(parts.indexOf(part) + 1);
  const end = after.findIndex((each) => each.depth <= depth);
  return [linkTo(part.object), ...unreadyBranch(end < 0 ? after : after.slice(0, end), depth + 1)];
}

/** From a resource to the object at fault. Where no cause is known, the chain ends at the last part that is not ready. */
export function chainOf(model: Model, graph: Graph, match: Match, path: LinkedProblem[], parts: Part[]): Link[] {
  const ofPath = path.flatMap((problem, index) => {
    const effect = path[index - 1];
    return [...(effect ? between(graph, effect, problem) : []), ...linksOf(problem)];
  });
  const links = uniqueBy([linkTo(match.resource), ...ofPath], ({ ref }) => keyOf(ref));
  if (links.length > 1) return links;
  const certificate = asCertificate(model, match);
  const branch = unreadyBranch(parts);
  const isIssuing = certificate && isCustomResource(branch[0]?.object);
  return [...links, ...(isIssuing ? [{ ref: issuerOf(model, certificate).ref }] : []), ...branch];
}
