import type { Operator } from '@/lib/discovery/inventory';
import { hintFor } from '@/lib/errors/parse';
import { restart } from '@/lib/fixes/workloads';
import { type Aspect, type Node, nodeOf } from '@/lib/graph/nodes';
import { fromStatus, identityOf, type ObservedError } from '@/lib/model/errors/observed';
import { isOutdated } from '@/lib/model/errors/outdated';
import { asReportedBy, endOfWatch, errorsAbout, lastErrorAbout } from '@/lib/model/errors/streams';
import { type Model, once } from '@/lib/model/model';
import { type KindListing, listingOf, resourcesOfAll } from '@/lib/model/resources/listings';
import { childResourcesOf } from '@/lib/model/resources/owned';
import { type ResourceState, troubledResources } from '@/lib/model/resources/states';
import { healthIn } from '@/lib/model/resources/taught';
import { MAX_DEPTH, MAX_RESOURCE_ERRORS, MAX_RESOURCE_FINDINGS, TELLING_ERROR_LENGTH } from '@/lib/model/thresholds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { operatorRef } from '@/lib/snapshot/operator-summary';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Bound } from '@/lib/snapshot/sightings';
import { type Some, sortBy } from '@/lib/text/collections';
import { count, excerpt } from '@/lib/text/words';
import type { Problem, Severity } from '../rule';
import { adviceFor } from './_advice';
import { askedSubjects, withoutAsked } from './_asked';

/** One resource in trouble, and those in the same trouble that get no finding of their own. */
export interface ResourceSubject {
  operator: Operator;
  listing: KindListing;
  group: Some<ResourceState>;
  /** Past the bound: resources with different errors, which are only counted. */
  isRest?: boolean;
}

function shapeOfTrouble(
  model: Model,
  listing: KindListing,
  { resource, messages, detail, exclusion, state }: ResourceState,
): string {
  if (state !== 'failing' && state !== 'progressing') return exclusion?.reason ?? '';
  return identityOf(fromStatus(model, resource, messages?.[0] ?? detail, undefined, { operator: listing.operator }));
}

/**
 * The longest-standing resources of each kind get a finding each, as does the first with each error, so that one which
 * fails later takes no finding away. The rest are counted with the first that has their error, or else apart.
 */
function sample(
  model: Model,
  listing: KindListing,
  states: ResourceState[],
): Pick<ResourceSubject, 'group' | 'isRest'>[] {
  const groups: Some<ResourceState>[] = [];
  const rest: ResourceState[] = [];
  const byShape = new Map<string, ResourceState[]>();
  for (const [index, state] of sortBy(states, ({ since }) => since ?? '').entries()) {
    const shape = shapeOfTrouble(model, listing, state);
    const alike = byShape.get(shape);
    if (index < MAX_RESOURCE_FINDINGS || (!alike && byShape.size < MAX_RESOURCE_ERRORS)) {
      const group: Some<ResourceState> = [state];
      groups.push(group);
      byShape.set(shape, alike ?? group);
    } else (alike ?? rest).push(state);
  }
  return [
    ...groups.map((group) => ({ group })),
    ...(rest.length > 0 ? [{ group: rest as Some<ResourceState>, isRest: true }] : []),
  ];
}

function isOwnPod(model: Model, { workloads }: Operator, { metadata }: CustomResource, name: string): boolean {
  return workloads
    .flatMap((workload) => model.podsOf(workload))
    .some((pod) => pod.metadata.name === name && pod.metadata.namespace === metadata.namespace);
}

const troubledListings = once((model) =>
  resourcesOfAll(model).filter((listing) => troubledResources(model, listing).length > 0),
);

export function onResources(wanted: ResourceState['state']) {
  const on = (model: Model): ResourceSubject[] =>
    troubledListings(model).flatMap((listing) => {
      const { operator } = listing;
      // Skip child resources; report their owner.
      const isChild = ({ resource }: ResourceState) =>
        wanted !== 'deleting' &&
        wanted !== 'behind' &&
        resource.metadata.ownerReferences.some(
          ({ kind, name }) =>
            operator.crds.some(({ spec }) => spec.names.kind === kind) ||
            // What one of the operator's own pods owns is that pod's report on another resource.
            (kind === 'Pod' && wanted === 'failing' && isOwnPod(model, operator, resource, name)),
        );
      const states = troubledResources(model, listing).filter((each) => each.state === wanted && !isChild(each));
      return sample(model, listing, states).map((each) => ({ operator, listing, ...each }));
    });
  return {
    on: (model: Model): ResourceSubject[] => [...askedSubjects(model, wanted), ...withoutAsked(model, on(model))],
    combine,
  };
}

/** Where a finding about several resources of a kind stands. */
function onCrd({ listing, operator }: ResourceSubject, variant: string | undefined) {
  return {
    object: refOf(listing.crd),
    variant: [listing.owners.length > 1 && operator.id, variant].filter(Boolean).join(':') || undefined,
  };
}

function combine<Facts extends ResourceSubject & Problem>(members: Some<Facts>): Facts {
  const [first] = members;
  return {
    ...first,
    ...onCrd(first, first.variant),
    group: members.flatMap(({ group }) => group),
    isCombined: true,
  };
}

/** A time that the resource records for the state is exact. Any other is that of a write, by which the state stood. */
export function boundOf({ resource: { metadata, status }, since }: Pick<ResourceState, 'resource' | 'since'>): Bound {
  const transitions = status?.conditions.map(({ lastTransitionTime }) => lastTransitionTime) ?? [];
  return [metadata.creationTimestamp, metadata.deletionTimestamp, ...transitions].includes(since)
    ? 'exact'
    : 'at-latest';
}

export function resourceProblem(model: Model, subject: ResourceSubject, aspect: Aspect = 'ready') {
  const { listing, operator, group, isRest = false } = subject;
  const [state] = group;
  const { resource, since, exclusion } = state;
  const nodes = group.map((each) => nodeOf(aspect, each.resource));
  const error = shapeOfTrouble(model, listing, state);
  const common = {
    severity: 'warning' as Severity,
    since,
    sinceIs: boundOf(state),
    transient: true,
    aliases: [onCrd(subject, exclusion?.reason)],
  };
  if (isRest)
    return {
      ...common,
      ...onCrd(subject, 'others'),
      at: nodeOf(aspect, listing.crd, operator.id),
      breaks: nodes,
      peers: undefined,
      isCombined: true,
    };
  return {
    ...common,
    at: nodeOf(aspect, resource),
    object: refOf(resource),
    variant: exclusion?.reason,
    breaks: nodes.slice(1),
    peers: {
      kind: `${operator.id} ${listing.crd.metadata.name} ${exclusion?.reason}`,
      error,
      count: group.length,
      isVague: state.state === 'failing' && (!state.messages?.length || error.length < TELLING_ERROR_LENGTH / 2),
    },
    isCombined: false,
  };
}

/** What a resource waits for when nothing works on it: its controller, permissions on its kind, and the end of a pause. */
export function workersOf({ listing: { controller, crd, operator }, group: [{ resource }] }: ResourceSubject): Node[] {
  return [
    ...(controller ? [nodeOf('reconciling', controller)] : []),
    ...(operator.summary ? [nodeOf('available', operatorRef(operator))] : []),
    nodeOf('allowed', crd),
    nodeOf('active', resource),
  ];
}

/** The parts of a description that are the same for every state. */
export function wordsFor(
  model: Model,
  { listing, group, isCombined, isRest }: ResourceSubject & { isCombined: boolean },
) {
  const [{ resource }] = group;
  const shown = isCombined ? group.slice(0, 5) : group.slice(0, 1);
  const all = isRest
    ? count(group.length, `more ${resource.kind} resource`)
    : `${group.length.toLocaleString('en-US')} of ${count(listing.items.length, `${resource.kind} resource`)}`;
  return {
    name: isRest
      ? `${all}, such as ${resource.metadata.name}`
      : isCombined
        ? all
        : `${resource.kind} ${resource.metadata.name}`,
    who: isCombined ? all : titleOf(resource),
    is: isCombined ? 'are' : 'is',
    has: isCombined ? 'have' : 'has',
    example: isCombined ? `, such as ${resource.metadata.name}` : '',
    evidence: shown.map((each) =>
      model.fact(
        each.resource,
        each.exclusion ? `${each.resource.status ? 'Behind its spec' : 'No status'}; ${each.detail}.` : each.detail,
      ),
    ),
    look: [
      model.kubectl.on(resource, 'describe'),
      ...(listing.controller ? [model.kubectl.on(listing.controller, 'logs', '--tail=200')] : []),
    ],
  };
}

/** For a resource that nothing works on: the last that its operator logged of it, or of a watch that ended. */
export function leadFor(
  model: Model,
  { operator, listing, group: [{ resource }] }: ResourceSubject,
  above: Node[],
  otherwise: string,
) {
  const error = lastErrorAbout(model, operator, resource) ?? endOfWatch(model, operator);
  const advice =
    error &&
    (adviceFor(model, error) ?? 'Read its log from that line on. If it does not try again by itself, restart it.');
  return {
    sentence: error ? ` Its log says: ${excerpt(error.text)}.` : '',
    evidence: error ? [error.evidence()] : [],
    advice:
      above.length > 0 ? 'Fix the cause. The operator then takes the resource up by itself.' : (advice ?? otherwise),
    restart: listing.controller && above.length === 0 ? [restart(model, listing.controller)] : [],
  };
}

/** The messages of a resource and of its child resources, since the last of a chain often has the only telling one. */
export function errorsBeneath(model: Model, { listing, group: [state], isRest }: ResourceSubject): ObservedError[] {
  if (isRest) return [];
  const ofChildren = (resource: CustomResource, depth: number): ObservedError[] =>
    childResourcesOf(model, resource)
      .filter((child) => depth > 0 && listingOf(model, child)?.operator === listing.operator)
      .flatMap((child) => {
        const { messages: [text] = [], since } = healthIn(model, child);
        return text
          ? [...ofChildren(child, depth - 1), fromStatus(model, child, text, since, asReportedBy(model, listing))]
          : [];
      })
      .slice(0, 2);
  const logged = lastErrorAbout(model, listing.operator, state.resource);
  return [
    ...errorsAbout(model, listing, state),
    ...ofChildren(state.resource, MAX_DEPTH),
    ...(logged && !isOutdated(model, logged) ? [logged] : []),
  ];
}

/** The error that says most: one that is understood, or else the resource's own. */
export function mostTelling(errors: ObservedError[]): ObservedError | undefined {
  return (
    errors.find(({ text }) => hintFor(text)) ??
    errors.find(({ text }) => text.length >= TELLING_ERROR_LENGTH) ??
    errors[0]
  );
}
