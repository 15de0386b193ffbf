import { Kinds } from '@/lib/snapshot/kinds';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { ManagedCertificate } from '@/lib/snapshot/schemas/secrets';
import { uniqueBy } from '@/lib/text/collections';
import { withIssuers } from '../certificates/issuance';
import { referencedBy } from '../errors/named-objects';
import { type Model, once } from '../model';
import { MAX_RESOURCE_FINDINGS } from '../thresholds';
import { definitionsNamed } from './definitions';
import { type KindListing, resourcesOfAll } from './listings';

export interface Match {
  listing: KindListing;
  resource: CustomResource;
}

/** The listings of every kind that the question may mean. */
export const askedListings = once((model): KindListing[] => {
  const crds = model.settings.asked ? definitionsNamed(model, model.settings.asked.kind) : [];
  return resourcesOfAll(model).filter(({ crd }) => crds.includes(crd));
});

/** Every resource that the question may mean. As with kubectl, a namespace is ignored for a cluster-scoped kind. */
export const askedMatches = once((model): Match[] => {
  const { namespace, name } = model.settings.asked ?? {};
  const isMeant = ({ metadata }: CustomResource) =>
    metadata.name === name && (!namespace || (metadata.namespace ?? namespace) === namespace);
  const matches = askedListings(model).flatMap((listing) =>
    listing.items.filter(isMeant).map((resource) => ({ listing, resource })),
  );
  return uniqueBy(matches, ({ resource }) => resource);
});

export function isAsked(model: Model, object: KubeObject | undefined): boolean {
  return askedMatches(model).some(({ resource }) => resource === object);
}

/** The resource that is asked about, and those that it refers to. Each is checked by itself, however many fail like it. */
export const askedWithReferences = once((model): Set<KubeObject> => {
  const all = new Set<KubeObject>();
  for (const { listing, resource } of askedMatches(model)) {
    all.add(resource);
    for (const each of all)
      if (all.size < MAX_RESOURCE_FINDINGS)
        for (const referenced of referencedBy(model, listing.operator, each)) all.add(referenced);
  }
  return all;
});

/** A resource as cert-manager's Certificate, if it is one. */
export function asCertificate({ view }: Model, { listing, resource }: Match): ManagedCertificate | undefined {
  const { group, names } = listing.crd.spec;
  if (group !== Kinds.Certificate.group || names.kind !== Kinds.Certificate.kind) return undefined;
  return view.find(Kinds.Certificate, resource.metadata.namespace, resource.metadata.name);
}

/** The Certificate that is asked about if it waits, and those that issue its issuer's CA. */
export function askedCertificates(model: Model): { certificate: ManagedCertificate }[] {
  const asked = askedMatches(model).flatMap((match) => asCertificate(model, match) ?? []);
  return withIssuers(model, asked).map((certificate) => ({ certificate }));
}
