import type { ResourceQuery } from '@/lib/config/schema';
import type { Operator } from '@/lib/discovery/inventory';
import type { Graph } from '@/lib/graph/graph';
import { errorNode, nodeOf } from '@/lib/graph/nodes';
import { logErrorsOf } from '@/lib/model/errors/streams';
import type { Model } from '@/lib/model/model';
import type { Match } from '@/lib/model/resources/asked';
import { isCustomResource, listingOf } from '@/lib/model/resources/listings';
import { partStateOf, treeOf } from '@/lib/model/resources/parts';
import { type ResourceState, stateOf } from '@/lib/model/resources/states';
import { isUnseen } from '@/lib/model/resources/unseen-operator';
import { MAX_WHY_ENTRIES } from '@/lib/model/thresholds';
import type { Finding, Report } from '@/lib/report/schema';
import type { Answer, Why } from '@/lib/report/why';
import { Kinds, kindOfCrd } from '@/lib/snapshot/kinds';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import { isQuery, type ReadRequest } from '@/lib/snapshot/requests';
import { present, sortBy } from '@/lib/text/collections';
import type { Explanation } from '../explain';
import { unreadRequests } from '../gaps';
import { ancestorsOf, idOf, type LinkedProblem, rankOf } from '../problems';
import { chainOf, type Link, pathToRoot } from './chain';
import { matchOf } from './match';
import { conditionsOf, eventsOf, logLinesOf } from './records';
import { chainInWords, operatorInWords } from './summary';

/** States that a resource can be in while its operator does all that it should. */
const OWN_DOING: ResourceState['state'][] = ['failing', 'paused', 'ignored'];

const isFault = ({ severity }: LinkedProblem) => severity !== 'info';

/** The operator that reconciles the resource. For a Subscription or the like, it is the one that is installed. */
function operatorOf({ inventory }: Model, { listing: { operator }, resource }: Match): Operator {
  const isInstalledBy = ({ subscription, csvs = [], extension, clusterOperator }: Operator) =>
    [subscription, ...csvs, extension, clusterOperator].some((each) => each && keyOf(each) === keyOf(resource));
  return (isUnseen(operator) && inventory.operators.find(isInstalledBy)) || operator;
}

/** The problems at the resource, and those that account for the errors that its operator logs about it. */
function problemsOf(model: Model, problems: LinkedProblem[], { listing, resource }: Match): LinkedProblem[] {
  const logged = logErrorsOf(model, listing.operator).filter(({ about }) => about.includes(resource));
  const keys = [nodeOf('ready', resource), ...logged.map(errorNode)].map(({ key }) => key);
  const isOwn = ({ object }: LinkedProblem) => keyOf(object) === keyOf(resource);
  // Two kinds can share a name.
  const isNamesake = ({ at: { object } }: LinkedProblem) => isCustomResource(object) && object !== resource;
  return sortBy(
    problems.filter((problem) =>
      isOwn(problem) ? !isNamesake(problem) : !problem.peers && problem.breaks.some(({ key }) => keys.includes(key)),
    ),
    (problem) => !isFault(problem),
    (problem) => !isOwn(problem),
    rankOf,
  );
}

/** What keeps the resource's controller from working, which leaves its status as it last was. */
function outagesOf(problems: LinkedProblem[], { listing: { controller }, resource }: Match): LinkedProblem[] {
  const keys = controller
    ? (['available', 'reconciling'] as const).map((aspect) => nodeOf(aspect, controller).key)
    : [];
  return sortBy(
    problems.filter(
      (problem) =>
        isFault(problem) &&
        (problem.unreconciled?.includes(resource) || problem.breaks.some(({ key }) => keys.includes(key))),
    ),
    rankOf,
    ({ causes }) => causes.length === 0,
  );
}

function verdictOf(model: Model, { state, since, resource }: ResourceState, isAtFault: boolean): Why['state'] {
  if (state === 'paused') return 'paused';
  if (isAtFault) return 'failing';
  if (state === 'failing') return since && !model.hasSettled(since) ? 'progressing' : 'failing';
  if (state === 'ok') return resource.status ? 'ready' : 'unknown';
  return state === 'unknown' ? 'unknown' : 'progressing';
}

/** The root cause, unless that only repeats a status, whose own words then say more. */
function faultAtEnd(
  model: Model,
  own: ResourceState,
  chain: Link[],
  root: LinkedProblem | undefined,
  findings: Finding[],
) {
  const end = chain.at(-1)?.object;
  const finding = root && findings.find(({ id }) => id === idOf(root));
  if (chain.length === 1) return (!(root?.peers && own.state === 'failing') && finding) || own.detail;
  const isOnlyStatus = !root || (root.peers && !root.unreconciled) || keyOf(root.object) === keyOf(own.resource);
  return (isOnlyStatus && end && partStateOf(model, end)?.detail) || finding || own.detail;
}

/** Leaves out what is unread in other namespaces, and of other operators' kinds. */
function gapsNear(model: Model, report: Report, { listing: { operator } }: Match, chain: Link[]) {
  const namespaces = [undefined, operator.namespace, ...chain.map(({ ref }) => ref.namespace)];
  const kinds = operator.crds.map((crd) => kindOfCrd(crd).id);
  const isNear = (request: ReadRequest) =>
    namespaces.includes(request.namespace) &&
    !(isQuery(request) && request.kind.cap && request.kind.fromCrd && !kinds.includes(request.kind.id));
  const ofRequests = unreadRequests(model.view).map(({ what }) => what);
  const failures = report.gaps.filter(({ what, state }) => state === 'failed' && !ofRequests.includes(what));
  return [...unreadRequests(model.view, isNear), ...failures];
}

/** Answers for one resource, from a diagnosis in which that resource was a subject. */
export function answerTo(
  asked: ResourceQuery,
  { model, report, explanation }: { model: Model; report: Report; explanation: Explanation },
  graph: Graph,
): Answer {
  const match = matchOf(model, asked);
  if ('error' in match) return match;
  const { listing, resource } = match;
  const operator = operatorOf(model, match);
  const own = stateOf(model, listing, resource);
  const direct = problemsOf(model, explanation.problems, match);
  const isAtFault = direct.some(isFault);
  const isExplained =
    isAtFault && (OWN_DOING.includes(own.state) || direct.some((each) => pathToRoot(each).length > 1));
  const outages = isExplained ? [] : outagesOf(explanation.problems, match);
  const isSettling = problemsOf(model, explanation.settling, match).some(isFault);
  const ofStatus = verdictOf(model, own, isAtFault);
  const isOutdated = outages.length > 0 || report.stale;
  const state = ofStatus !== 'ready' ? ofStatus : isOutdated ? 'unknown' : isSettling ? 'progressing' : 'ready';

  const [first] = [...outages, ...(state === 'ready' ? [] : direct)];
  const path = first ? pathToRoot(first) : [];
  const parts = treeOf(model, resource);
  const chain = chainOf(model, graph, match, path, ['failing', 'progressing'].includes(state) ? parts : []);
  const ids = [...direct, ...outages].flatMap((problem) => [problem, ...ancestorsOf(problem)]).map(idOf);
  const findings = report.findings
    .filter(({ id }) => ids.includes(id))
    .map((finding) => ({
      ...finding,
      operator: finding.operator || null,
      // With its operator out of sight, a fault that leads no further may be the operator's.
      faultOf: isUnseen(operator) && keyOf(finding.object) === keyOf(resource) ? undefined : finding.faultOf,
    }));

  const summary = [
    chainInWords(model, chain, faultAtEnd(model, own, chain, path.at(-1), findings)),
    outages.length > 0 && `Nothing reconciles it, and its status may be out of date (${own.detail}).`,
    state === 'progressing' && (isSettling || own.state === 'failing') && 'That is too recent to call a fault.',
    operatorInWords(
      model,
      report,
      explanation,
      operator,
      path,
      isAtFault && path.every(({ object }) => keyOf(object) === keyOf(resource)) && !OWN_DOING.includes(own.state),
    ),
  ];

  const events = eventsOf(
    model,
    chain.map(({ ref }) => ref),
  );
  const logs = logLinesOf(model, operator, resource);
  const gaps = gapsNear(model, report, match, chain);
  const partKinds = [Kinds.Pod, Kinds.Claim, Kinds.Job].map(({ id }) => id);
  const lacksParts = [...model.view.gaps.values()].some(
    ({ request }) =>
      isQuery(request) && partKinds.includes(request.kind.id) && request.namespace === resource.metadata.namespace,
  );
  const omitted = ({ length }: unknown[]) => Math.max(length - MAX_WHY_ENTRIES, 0);
  const { cluster, asOf, stale, staleReason, loading, incomplete } = report;
  return {
    resource: refOf(resource),
    type: listing.crd.metadata.name,
    operator: operator.id || null,
    state,
    summary: summary.filter(present).join(' '),
    chain: chain.map(({ ref }) => ref),
    findings,
    gaps,
    conditions: conditionsOf(resource),
    events: events.entries.slice(0, MAX_WHY_ENTRIES),
    logs: logs.entries.slice(0, MAX_WHY_ENTRIES),
    owns: parts.slice(0, MAX_WHY_ENTRIES).map(({ object, ...part }) => ({
      object: refOf(object),
      type: listingOf(model, object)?.crd.metadata.name,
      ...part,
    })),
    omitted: { events: omitted(events.entries), logs: omitted(logs.entries), owns: omitted(parts) },
    unread: [
      events.isUnread && ('events' as const),
      logs.isUnread && ('logs' as const),
      lacksParts && ('owns' as const),
    ].filter(present),
    ...{ cluster, asOf, stale, staleReason, loading, incomplete },
  };
}
