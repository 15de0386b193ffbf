import type { Diagnosis } from '@/lib/engine/diagnose';
import { definitionsOf } from '@/lib/model/resources/definitions';
import { listingOf } from '@/lib/model/resources/listings';
import type { ResourceState } from '@/lib/model/resources/states';
import { urls } from '@/lib/report/urls';
import { kindOfCrd } from '@/lib/snapshot/kinds';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import { groupBy, sortBy, uniqueBy } from '@/lib/text/collections';
import { shownStatesOf } from './resources';

function statusOf({ state }: ResourceState) {
  if (state === 'ok') return 'healthy';
  if (state === 'paused') return 'none';
  return state === 'progressing' || state === 'unknown' ? 'unknown' : 'degraded';
}

/** The custom resources that were read and whose name holds a term, as in `orders`, `kafka/orders` or `shop orders`. */
export function resourceHits(diagnosis: Diagnosis, text: string, limit: number) {
  const { model, report } = diagnosis;
  const terms = text
    .toLowerCase()
    .split(/[\s/]+/)
    .filter(Boolean);
  const collections = groupBy(model.view.snapshot.collections, ({ kind }) => kind);
  const found = definitionsOf(model).flatMap((crd) => {
    const { names } = crd.spec;
    const ofKind = [crd.metadata.name, names.kind, ...names.shortNames].join(' ').toLowerCase();
    const matching = (collections.get(kindOfCrd(crd).id) ?? []).flatMap(({ items }) =>
      items.filter(
        ({ metadata: { namespace = '', name } }) =>
          terms.some((term) => name.includes(term)) &&
          terms.every((term) => name.includes(term) || namespace.includes(term) || ofKind.includes(term)) &&
          model.view.inScope(namespace),
      ),
    );
    return uniqueBy(matching, keyOf).map((resource) => ({
      crd,
      resource,
      isExact: terms.includes(resource.metadata.name),
    }));
  });
  return sortBy(
    found,
    ({ isExact }) => !isExact,
    ({ resource }) => resource.metadata.name.length,
  )
    .slice(0, limit)
    .map(({ crd, resource, isExact }) => {
      const ref = refOf(resource);
      const listing = listingOf(model, resource);
      const own = listing?.items.find((each) => each === resource);
      const state = listing && own && shownStatesOf(diagnosis, listing.operator)(listing, own);
      const hit = {
        type: 'Resource',
        title: `${ref.kind} ${ref.name}`,
        detail: [ref.namespace, state?.detail].filter(Boolean).join(': '),
        status: state ? statusOf(state) : 'unknown',
        href: urls.resource(report.cluster.id, crd.metadata.name, ref),
      } as const;
      return { hit, isExact };
    });
}
