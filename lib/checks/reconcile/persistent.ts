import type { Signature } from '@/lib/logs/digest';
import { describeCallee, HANDLER_PANIC, isLockError } from '@/lib/logs/meanings';
import { because, DROPPED_VERSION, readingOf, UNDECODABLE } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isReady, keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { groupBy, present, sortBy, sum } from '@/lib/text/collections';
import { earliest, formatTime, SECOND, toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import {
  allComplaints,
  type Complaint,
  knownSignature,
  logEvidence,
  needsOf,
  needsOfOwn,
  persists,
} from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { lookUp } from './dns';
import { healthOf } from './health';
import { resourceNamed, resourcesOf } from './resources';
import { troubledResources } from './states';

/** Errors end with their cause. Less of it than this could be the end of any error. */
const ECHO_LENGTH = 60;

/** The operator's own resources that an error names. */
export function implicated(model: Model, { operator, signature }: Complaint): CustomResource[] {
  return signature.resources.map(({ name }) => resourceNamed(model, operator, name)).filter(present);
}

/** Work that fails on a webhook or an API. That backend's fault is the cause, so this never stands alone. */
export const blockedByBackends: Check = function* (model) {
  const blocked = allComplaints(model).filter(
    ({ meaning, killed }) => !killed && (meaning?.type === 'webhook' || meaning?.type === 'api'),
  );
  for (const [, complaints] of groupBy(
    blocked,
    ({ workload, signature }) => `${keyOf(workload)} ${needsOf(model, signature.message)}`,
  )) {
    const [{ operator, workload, meaning, signature }] = complaints;
    const needs = needsOf(model, signature.message);
    const since = earliest(complaints.map((complaint) => complaint.signature.first));
    if (!needs.some((link) => model.isBroken(link))) continue;
    yield {
      code: 'reconcile/blocked',
      object: refOf(workload),
      variant: needs[0]?.split(' ')[1],
      operator,
      severity: 'warning',
      summary: `${titleOf(workload)} has failed ${count(sum(complaints.map((complaint) => complaint.signature.count)), 'time')} since ${formatTime(since)} because calls to ${describeCallee(meaning)} fail.`,
      since,
      onlyAsSymptom: true,
      evidence: complaints.slice(0, 2).map((complaint) => logEvidence(model, complaint)),
      needs,
      breaks: [
        Link.working(workload),
        ...complaints.flatMap((complaint) => implicated(model, complaint).map(Link.object)),
      ],
      fix: {
        summary: 'Nothing here: it retries, and recovers by itself once those calls pass.',
        commands: [model.kubectl.logs(complaints[0].pod, complaints[0].container)],
      },
    };
  }
};

/** Whether the objects show that an error in the log is over, though its last line is still recent. */
function isOver(model: Model, complaint: Complaint): boolean {
  const { operator, signature, meaning } = complaint;
  const resources = implicated(model, complaint);
  // Objects carry their times in whole seconds.
  const isSinceLast = (time: string | undefined) => toMs(time) >= toMs(signature.last) - SECOND;
  const recovered = (resource: CustomResource) => {
    const ready = conditionOf(resource, 'Ready');
    return ready?.status === 'True' && isSinceLast(ready.lastTransitionTime);
  };
  const hasOwnCheck = meaning !== undefined && meaning.type !== 'unresolved' && meaning.type !== 'certificate-refused';
  const isExplained = needsOfOwn(model, complaint.workload, signature.message).some((link) => model.isBroken(link));
  const hasBackendFault =
    (meaning?.type === 'certificate-refused' || HANDLER_PANIC.test(signature.message)) &&
    operator.backends.some(({ key }) => model.isBroken(Link.backend(key)));
  const record = meaning?.type === 'unresolved' ? lookUp(model, meaning.host) : undefined;
  const resolvesNow = record !== undefined && 'resolvesSince' in record && isSinceLast(record.resolvesSince);
  return (
    hasOwnCheck ||
    resolvesNow ||
    isExplained ||
    hasBackendFault ||
    isLockError(signature.message) ||
    (resources.length > 0 && resources.every(recovered))
  );
}

function isUnconfirmedName(model: Model, { meaning }: Complaint): boolean {
  return meaning?.type === 'unresolved' && /\.svc\b/.test(meaning.host) && !lookUp(model, meaning.host);
}

function isError({ operator, signature }: Complaint): boolean {
  return signature.level !== 'warning' || knownSignature(operator, signature.message) !== undefined;
}

function stopsItsCache({ signature }: Complaint): boolean {
  const { message } = signature;
  return /Failed to (list|watch)/i.test(message) && (UNDECODABLE.test(message) || DROPPED_VERSION.test(message));
}

/** Whether an error keeps failing one resource, or the state of a resource that it names bears it out. */
function isWeighty(model: Model, complaint: Complaint): boolean {
  const { operator, signature } = complaint;
  const isBorneOut = implicated(model, complaint).some(
    (resource) => healthOf(resource, operator.products).state === 'failing',
  );
  // A name that is none of its resources is a deleted one, or no resource at all, unless they could not be read.
  const couldBeOwn =
    model.shared(resourcesOf, operator).some(({ unread }) => unread) && /reconcil|sync/i.test(signature.message);
  const isResource = ({ name, kind }: Signature['resources'][number]) =>
    resourceNamed(model, operator, name) ||
    (couldBeOwn && name.includes('/')) ||
    (kind && !operator.crds.some(({ spec }) => spec.names.kind === kind));
  return (
    isBorneOut ||
    stopsItsCache(complaint) ||
    signature.resources.some((resource) => resource.count >= 3 && isResource(resource))
  );
}

/** The operator's own CRD, if its schema refuses what the operator writes. Then the two are of different versions. */
function refusingCrd({ operator, signature }: Complaint): Crd | undefined {
  const [, kind, group] =
    /(\w+)\.([\w.-]+) \\*"[^"]+" is invalid: .*(?:Unsupported value|must be of type)/.exec(signature.message) ?? [];
  return operator.crds.find(({ spec }) => spec.group === group && spec.names.kind === kind);
}

/** The operator's own CRD, if it has dropped a version in which objects are still stored. */
function outrunCrd({ operator, signature: { message } }: Complaint): Crd | undefined {
  const group = DROPPED_VERSION.exec(message)?.[1];
  const crds = operator.crds.filter(({ spec }) => spec.group === group);
  const words = message.split(/\W+/);
  return crds.length > 1 ? crds.find(({ spec }) => words.includes(spec.names.kind)) : crds[0];
}

/** The resources that report this very error in their status, whether or not the log names them. */
function echoes(model: Model, { operator, signature }: Complaint): CustomResource[] {
  const ending = signature.message.slice(-ECHO_LENGTH);
  return model
    .shared(resourcesOf, operator)
    .flatMap((listing) => model.shared(troubledResources, listing))
    .filter(({ state, detail }) => state === 'failing' && ending.length === ECHO_LENGTH && detail.includes(ending))
    .map(({ resource }) => resource);
}

/** An error that no other check knows, and that goes on. */
export const persistentErrors: Check = function* (model) {
  const complaints = allComplaints(model).filter(
    (complaint) => !complaint.killed && isError(complaint) && persists(complaint) && !isOver(model, complaint),
  );
  const subjectOf = (complaint: Complaint) => {
    const [only, other] = implicated(model, complaint);
    return only && !other ? only : complaint.workload;
  };
  for (const [subject, all] of groupBy(complaints, subjectOf)) {
    const ranked = sortBy(
      all,
      (complaint) => !isWeighty(model, complaint),
      ({ signature }) => -signature.count,
      ({ signature }) => signature.key,
    );
    const [top] = ranked as [Complaint];
    const { operator, workload, signature } = top;
    const resources = implicated(model, top);
    const target =
      subject !== workload
        ? ` on ${titleOf(subject)}`
        : resources.length > 1
          ? ` on ${resources.length} or more resources`
          : '';
    const health = subject === workload ? undefined : healthOf(subject as CustomResource, operator.products);
    // The finding on its finalizers quotes this error, and says what the error holds up.
    if (health?.state === 'deleting' && model.hasSettled(health.since)) continue;
    const reported = health?.state === 'failing' ? health.detail : undefined;
    // Some operators log only that a run failed, and put the reason into the resource.
    const error =
      reported && !readingOf(signature.message) && reported.length > signature.message.length
        ? reported
        : signature.message;
    const hasWeight = isWeighty(model, top);
    const isQuotedAsUnready = !isReady(top.pod) && model.isBroken(Link.replicas(workload));
    if (isQuotedAsUnready && !hasWeight) continue;
    // It has to have lasted, and not merely to have begun long ago.
    if (toMs(signature.last) - toMs(signature.first) < model.settings.graceMs) continue;
    const crd = refusingCrd(top);
    yield {
      code: 'reconcile/persistent-error',
      object: refOf(crd ?? outrunCrd(top) ?? subject),
      operator,
      severity: hasWeight ? 'warning' : 'info',
      // A name of the cluster's own that could not be looked up may have a cause that we would know.
      likely: isUnconfirmedName(model, top),
      summary: `${titleOf(workload)} has ${hasWeight ? 'failed' : 'logged an error'}${target} ${count(signature.count, 'time')} since ${formatTime(signature.first)}${because(error)}: ${excerpt(error, 240)}.`,
      since: signature.first,
      evidence: [
        ...ranked.slice(0, 4).map((complaint) => logEvidence(model, complaint)),
        ...(reported ? [model.fact(subject, reported)] : []),
      ],
      needs:
        subject === workload
          ? [Link.sight('custom resources'), Link.sight(Kinds.Crd)]
          : [Link.object(subject), ...needsOf(model, reported)],
      breaks: [
        ...(hasWeight && !model.isBroken(Link.object(subject))
          ? [...resources, ...echoes(model, top)].map(Link.object)
          : []),
        ...(stopsItsCache(top) ? [Link.working(workload)] : []),
      ],
      fix: {
        summary:
          knownSignature(operator, signature.message)?.advice ??
          (crd && "Apply the CRDs of the version that runs. Helm does not update those in a chart's crds folder.") ??
          readingOf(error)?.advice ??
          "This error is not one that opvitals knows. Read it in full, and look it up in the operator's own issues.",
        commands: [
          model.kubectl.logs(top.pod, top.container),
          ...(subject === workload ? [] : [model.kubectl.on(subject, 'describe')]),
        ],
      },
    };
  }
};
