import { hasStatusSubresource } from '@/lib/discovery/crd-permissions';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { groupBy, memoizedFilter, type Some, sortBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';
import { logEvidence, needsOf } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { type Health, healthOf } from './health';
import { endOfWatch, lastWordOn } from './last-words';
import { type Exclusion, exclusionOf, type KindListing, resourcesOf } from './resources';
import { describeGroup } from './state-wording';

export interface ResourceState extends Omit<Health, 'state'> {
  resource: CustomResource;
  state: Exclude<Health['state'], 'blank'> | 'untouched' | 'ignored';
  exclusion?: Exclusion;
}

/** With no sibling to compare with, more blank resources than this are a kind that has no use for status. */
const FEW = 3;

function expectsStatus(model: Model, { crd, items, operator }: KindListing): boolean {
  const statusless = operator.products.flatMap((product) => product.statusless ?? []);
  if (statusless.includes('*') || statusless.includes(crd.spec.names.kind)) return false;
  if (items.some(({ status }) => status)) return true;
  const writesOtherKinds = model
    .shared(resourcesOf, operator)
    .some((listing) => listing.items.some(({ status }) => status));
  return hasStatusSubresource(crd) && items.length <= FEW && !writesOtherKinds;
}

export function resourceStatesOf(model: Model, listing: KindListing, items = listing.items): ResourceState[] {
  const { operator, owners } = listing;
  const shouldHaveStatus = expectsStatus(model, listing);
  return items.map((resource): ResourceState => {
    const health = healthOf(resource, operator.products);
    const { uid, finalizers, managedFields } = resource.metadata;
    // A manifest that was never applied has no status for a good reason.
    const isUntouched =
      health.state === 'blank' &&
      uid !== undefined &&
      finalizers.length === 0 &&
      !managedFields.some(({ subresource }) => subresource);
    const isWaiting = isUntouched || health.state === 'behind';
    const exclusions = isWaiting ? owners.map((owner) => exclusionOf(model, owner, resource)) : [undefined];
    const exclusion = exclusions.every(Boolean) ? exclusions[owners.indexOf(operator)] : undefined;
    if (exclusion) return { ...health, resource, state: 'ignored', detail: exclusion.text, exclusion };
    if (health.state !== 'blank') return { ...health, resource, state: health.state };
    return {
      ...health,
      resource,
      state: isUntouched && shouldHaveStatus && model.view.eventsAbout(resource).length === 0 ? 'untouched' : 'ok',
    };
  });
}

const unwell = memoizedFilter((resource: CustomResource) => healthOf(resource, []).state !== 'ok');

/** The resources that are anything but fine. Most are, and those are not judged again until their kind changes. */
export function troubledResources(model: Model, listing: KindListing): ResourceState[] {
  const hasOwnMarks = listing.operator.products.some(({ pausedBy }) => pausedBy);
  const suspects = hasOwnMarks ? listing.items : unwell(listing.items);
  return suspects.length > 0 ? resourceStatesOf(model, listing, suspects).filter(({ state }) => state !== 'ok') : [];
}

/** What would explain each resource. A log names only some of a thousand that fail alike, and speaks for them all. */
function causesAmong(model: Model, troubled: ResourceState[]): (judged: ResourceState) => Link[] {
  const own = ({ resource, state, detail }: ResourceState) =>
    [Link.object(resource), ...needsOf(model, detail)].filter((link) => state !== 'paused' && model.isBroken(link));
  const shapeOf = ({ resource, detail }: ResourceState) =>
    detail.replaceAll(resource.metadata.name, '').replace(/\d+/g, '');
  const explained = troubled.filter((judged) => judged.state === 'failing' && own(judged).length > 0);
  const alike = groupBy(explained, shapeOf);
  return (judged) => {
    const twins = own(judged).length > 0 ? [] : (alike.get(shapeOf(judged)) ?? []);
    return own(twins.length > FEW ? (twins[0] as ResourceState) : judged);
  };
}

function statusText({ state, resource, detail }: ResourceState): string {
  return state === 'ignored' ? `${resource.status ? 'Behind its spec' : 'No status'}; ${detail}.` : detail;
}

/** Custom resources in trouble: one finding for each kind and kind of trouble, however many there are. */
export const resourceStates: Check = function* (model) {
  const blamed = new Set(model.drafts.map(({ object }) => keyOf(object)));
  for (const operator of model.inventory.operators) {
    const listings = model.shared(resourcesOf, operator);
    const ownKinds = listings.map(({ crd }) => crd.spec.names.kind);
    const controllers = operator.workloads.slice(0, 1).map(Link.working);
    const ownLog = [Link.sight(Kinds.Pod, operator.namespace), Link.sight('log', operator.namespace)];
    for (const listing of listings) {
      const troubled = model.shared(troubledResources, listing).filter(({ resource, state }) => {
        // What the operator made for another of its resources is spoken for by that one.
        const isPart =
          state !== 'deleting' && resource.metadata.ownerReferences.some(({ kind }) => ownKinds.includes(kind));
        return !isPart && !blamed.has(keyOf(resource));
      });
      const causesOf = causesAmong(model, troubled);
      // Those with a known cause stand apart from those without, so that one fault never swallows another.
      const variantOf = (judged: ResourceState) =>
        [
          judged.state,
          judged.exclusion?.reason,
          causesOf(judged).map((link) => (link.startsWith('object') ? 'logged' : link))[0],
        ]
          .filter(Boolean)
          .join(' ');
      for (const [variant, all] of groupBy(troubled, variantOf)) {
        const settled = all.filter(({ since }) => !since || model.hasSettled(since));
        const group = (settled.length > 0 ? sortBy(settled, ({ since }) => since ?? '') : all) as Some<ResourceState>;
        const [{ resource, state }] = group;
        const isAtRest = state === 'ignored' || state === 'paused';
        const isUnheeded = state === 'untouched' || state === 'behind';
        const logged = isAtRest
          ? undefined
          : (lastWordOn(model, operator, resource) ?? (isUnheeded ? endOfWatch(model, operator) : undefined));
        yield {
          ...describeGroup(model, listing, group, logged?.signature.message),
          object: refOf(group.length > 1 ? listing.crd : resource),
          variant:
            [group.length > 1 && listing.owners.length > 1 && operator.id, ...variant.split(' ').slice(1)]
              .filter(Boolean)
              .join(':') || undefined,
          operator,
          since: earliest(group.map(({ since }) => since)),
          transient: state !== 'paused',
          evidence: [
            ...group.slice(0, 5).map((judged) => model.fact(judged.resource, statusText(judged))),
            ...(logged ? [logEvidence(model, logged)] : []),
          ],
          needs: [
            ...group.slice(0, 20).flatMap(causesOf),
            ...(isUnheeded || state === 'deleting' ? controllers : []),
            ...(isAtRest ? [] : ownLog),
          ],
          breaks:
            state === 'deleting' ? group.map((judged) => Link.deletion(judged.resource.metadata.namespace ?? '')) : [],
        };
      }
    }
  }
};
