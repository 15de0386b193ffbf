import type { Model } from '@/lib/model/model';
import { askedWithReferences } from '@/lib/model/resources/asked';
import { listingOf } from '@/lib/model/resources/listings';
import { type ResourceState, troubledResources } from '@/lib/model/resources/states';
import type { Some } from '@/lib/text/collections';

/** The resources that `why` asks about, as subjects of their own: whatever their rank, and child resources too. */
export function askedSubjects(model: Model, wanted: ResourceState['state']) {
  return [...askedWithReferences(model)].flatMap((resource) => {
    const listing = listingOf(model, resource);
    const state = listing && troubledResources(model, listing).find((each) => each.resource === resource);
    return listing && state?.state === wanted
      ? { operator: listing.operator, listing, group: [state] as Some<ResourceState> }
      : [];
  });
}

export function withoutAsked<Subject extends { group: Some<ResourceState> }>(
  model: Model,
  subjects: Subject[],
): Subject[] {
  return subjects
    .map((subject) => ({
      ...subject,
      group: subject.group.filter(({ resource }) => !askedWithReferences(model).has(resource)),
    }))
    .filter(({ group }) => group.length > 0);
}
