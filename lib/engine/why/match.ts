import type { ResourceQuery } from '@/lib/config/schema';
import { type Model, whyUnread } from '@/lib/model/model';
import { askedListings, askedMatches, type Match } from '@/lib/model/resources/asked';
import { definitionsOf } from '@/lib/model/resources/definitions';
import type { KindListing } from '@/lib/model/resources/listings';
import { servedKindsProbe } from '@/lib/probes/served-kinds';
import type { NoAnswer } from '@/lib/report/why';
import { Kinds, kindOfCrd } from '@/lib/snapshot/kinds';
import { isRefused, isUnread } from '@/lib/snapshot/snapshot';
import { didYouMean } from '@/lib/text/similar';
import { listOf } from '@/lib/text/words';

const MAX_CHOICES = 10;

function unknownKind(model: Model, kind: string): NoAnswer {
  const { view } = model;
  const { unread } = view.list(Kinds.Crd);
  const isLive = view.snapshot.cluster.source === 'live';
  const served = isLive && isRefused(unread) ? view.probe(servedKindsProbe({})) : isLive && unread;
  if (served && isUnread(served))
    return { reason: 'unread', error: `The cluster's kinds could not be read: ${whyUnread(served, 'get /apis')}.` };
  const names = definitionsOf(model).map(({ metadata, spec }) =>
    kind.includes('.') ? metadata.name : spec.names.kind.toLowerCase(),
  );
  const where = isLive ? 'The cluster has' : 'The dump holds';
  return {
    reason: 'not-found',
    error: `${where} no kind of custom resource called "${kind}".${didYouMean(kind.toLowerCase(), names)}`,
  };
}

function unknownName(model: Model, listings: KindListing[], { namespace, name }: ResourceQuery): NoAnswer {
  for (const { crd, unread: ofAll } of listings) {
    const kind = kindOfCrd(crd);
    const unread = ofAll && namespace && kind.namespaced ? model.view.list(kind, namespace).unread : ofAll;
    if (!unread) continue;
    const hint = kind.namespaced && !namespace && unread.state === 'forbidden' ? ' Name its namespace.' : '';
    const why = whyUnread(unread, `list ${crd.metadata.name}`);
    return { reason: 'unread', error: `${kind.kind} "${name}" could not be looked for: ${why}.${hint}` };
  }
  const all = listings.flatMap(({ items }) => items.map(({ metadata }) => metadata));
  const elsewhere = all.flatMap((each) => (each.name === name && each.namespace) || []);
  const near = all.filter((each) => !namespace || (each.namespace ?? namespace) === namespace).map((each) => each.name);
  const hint = elsewhere.length > 0 ? ` There is one in ${listOf(elsewhere)}.` : didYouMean(name, near);
  const isNamespaced = listings.some(({ crd }) => crd.spec.scope !== 'Cluster');
  const namespaces = namespace ? [namespace] : model.view.snapshot.namespaces;
  const where = namespaces && isNamespaced ? ` in ${listOf(namespaces)}` : '';
  return { reason: 'not-found', error: `There is no ${listings[0]?.crd.spec.names.kind} "${name}"${where}.${hint}` };
}

/** The one resource that a question means, or why there is none. */
export function matchOf(model: Model, asked: ResourceQuery): Match | NoAnswer {
  if (!model.view.inScope(asked.namespace)) {
    const error = `Namespace ${asked.namespace} was not read, only ${listOf(model.view.snapshot.namespaces ?? [])}.`;
    return { reason: 'unread', error };
  }
  const [listings, matches] = [askedListings(model), askedMatches(model)];
  const [match, another] = matches;
  if (listings.length === 0) return unknownKind(model, asked.kind);
  if (!match) return unknownName(model, listings, asked);
  if (!another) return match;
  const choices = matches.map(
    ({ listing, resource: { metadata } }) =>
      `${listing.crd.metadata.name}/${metadata.name}${metadata.namespace ? ` in ${metadata.namespace}` : ''}`,
  );
  return { reason: 'ambiguous', error: `Several match. Say which: ${listOf(choices, MAX_CHOICES)}.` };
}
