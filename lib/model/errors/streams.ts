import type { Operator } from '@/lib/discovery/inventory';
import { isRoutine } from '@/lib/errors/parse';
import { isOngoing, type Signature } from '@/lib/logs/digest';
import { Kinds } from '@/lib/snapshot/kinds';
import { eventCount, isActive, keyOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { ContainerStatus, Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { groupBy, present, sortBy, unique } from '@/lib/text/collections';
import { type Model, once } from '../model';
import { crashOf, terminationError } from '../pods/crashes';
import { logsOf, logsOfOwner } from '../pods/logs';
import { type PodOwner, podOwnerOf } from '../pods/owners';
import { type KindListing, resourceNamed, resourcesOf } from '../resources/listings';
import type { ResourceState } from '../resources/states';
import { MAX_RESOURCE_FINDINGS, REPEATS_TO_PERSIST } from '../thresholds';
import { fromEvent, fromLog, fromStatus, type LogError, type ObservedError, persists } from './observed';

export function knownSignature({ products, version }: Operator, message: string) {
  return products
    .flatMap(({ logSignatures = [] }) => logSignatures)
    .find(
      ({ match, versions }) =>
        new RegExp(match).test(message) && (!versions || new RegExp(versions).test(version ?? '')),
    );
}

function isWorthReporting({ causes, operator, text }: ObservedError): boolean {
  return !isRoutine(causes) && !(operator && knownSignature(operator, text)?.routine);
}

/** What ended a container's last run: the line that says why, and the last error if that is another. */
export function exitErrorsOf(model: Model, owner: KubeObject, pod: Pod, status: ContainerStatus): LogError[] {
  const ending = terminationError(model, pod, status);
  const reporter = { owner, pod, container: status.name };
  return unique([ending?.line, ending?.lastError].filter(present)).map((each) =>
    fromLog(model, reporter, each, 'exit'),
  );
}

/** Errors in these pods' logs that still go on, or that ended a container which has not yet recovered. */
export const logErrorsOfOwner = once((model, podOwner: PodOwner): LogError[] =>
  logsOfOwner(model, podOwner)
    .flatMap(({ owner, pod, status, read }) => {
      const digest = status.state.running && foundValue(read);
      const ongoing = digest ? digest.signatures.filter((signature) => isOngoing(signature, digest)) : [];
      return [
        ...(crashOf(model, status)?.isLooping ? exitErrorsOf(model, owner, pod, status).slice(0, 1) : []),
        ...ongoing.map((signature) => fromLog(model, { owner, pod, container: status.name }, signature, 'log')),
      ];
    })
    .filter(isWorthReporting),
);

export const logErrorsOf = once((model, operator: Operator): LogError[] =>
  operator.workloads.flatMap((workload) => logErrorsOfOwner(model, podOwnerOf(model, workload))),
);

export const allLogErrors = once((model): LogError[] =>
  model.inventory.operators.flatMap((operator) => logErrorsOf(model, operator)),
);

/** The operator as the process behind a status or an event of one of its resources. */
export function asReportedBy(model: Model, listing: KindListing): Pick<ObservedError, 'operator' | 'reporter'> {
  const { operator, controller: owner } = listing;
  const leader = operator.locks.find(({ workload }) => workload === owner)?.pod;
  return { operator, reporter: owner && { owner, pod: leader ?? model.podsOf(owner).find(isActive) } };
}

const eventsByKind = once((model) =>
  groupBy(model.view.list(Kinds.Event).items, ({ involvedObject }) => involvedObject.kind),
);

/** Warning events that keep coming about an operator's resources, the most frequent first. */
export const eventErrorsOf = once((model, operator: Operator): ObservedError[] =>
  resourcesOf(model, operator).flatMap((listing) => {
    const { kind } = listing.crd.spec.names;
    const repeated = (eventsByKind(model).get(kind) ?? []).filter(
      (event) => model.isFresh(event) && eventCount(event) >= REPEATS_TO_PERSIST,
    );
    return sortBy(repeated, (event) => -eventCount(event), keyOf)
      .slice(0, MAX_RESOURCE_FINDINGS)
      .flatMap((event) => {
        const { namespace, name } = event.involvedObject;
        const resource = resourceNamed(
          model,
          operator,
          listing.crd.spec.scope === 'Cluster' ? name : `${namespace}/${name}`,
          kind,
        );
        return resource?.kind === kind
          ? fromEvent(model, event, { ...asReportedBy(model, listing), about: [resource] })
          : [];
      })
      .filter(isWorthReporting);
  }),
);

/** All that a resource's status, its events and its operator's log say is wrong with it. */
export function errorsAbout(
  model: Model,
  listing: KindListing,
  { resource, messages, since }: ResourceState,
): ObservedError[] {
  const context = { ...asReportedBy(model, listing), about: [resource] };
  return [
    ...(messages ?? []).map((text) => fromStatus(model, resource, text, since, context)),
    ...logErrorsOf(model, listing.operator).filter((error) => error.about.includes(resource) && persists(error)),
    ...model
      .recentEvents(resource)
      .slice(0, 2)
      .map((event) => fromEvent(model, event, context))
      .filter(isWorthReporting),
  ];
}

const WATCH_ENDED = /\b(watch(er)?|informer)\b.{0,60}\b(exited|died|stopped|terminated|will not (be )?re\w+)\b/i;

/** However long ago, since some operators give up after one error. */
function lastLogged(
  model: Model,
  operator: Operator,
  matches: (signature: Signature) => unknown,
): LogError | undefined {
  const errors = logsOf(model, operator).flatMap(({ owner, pod, status, read }) =>
    (foundValue(read)?.signatures ?? [])
      .filter(matches)
      .map((each) => fromLog(model, { owner, pod, container: status.name }, each, 'log')),
  );
  return sortBy(
    errors.filter(({ causes }) => !isRoutine(causes)),
    ({ signature }) => -signature.position,
  )[0];
}

export function namesResource({ resources, message }: Signature, { metadata: { namespace, name } }: CustomResource) {
  return (
    resources.some((each) => each.name === name || each.name === `${namespace}/${name}`) ||
    message.includes(`(${name})`)
  );
}

export function lastErrorAbout(model: Model, operator: Operator, resource: CustomResource) {
  return lastLogged(model, operator, (signature) => namesResource(signature, resource));
}

/** Proves nothing alone, since most watches are started again. Beside a resource that nothing works on, it is a lead. */
export function endOfWatch(model: Model, operator: Operator) {
  return lastLogged(model, operator, ({ message }) => WATCH_ENDED.test(message));
}
