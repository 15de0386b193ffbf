import { groupBy, memoizeWeakly, sortBy, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type Kind, Kinds, resourceName } from './kinds';
import { eventTime, keyOf, type Ref } from './objects';
import { keyOfRequest, type Probe, type Query, type ReadRequest } from './requests';
import type { KubeObject, Selector } from './schemas/common';
import type { KubeEvent } from './schemas/workloads';
import { formatSelector, matches } from './selectors';
import {
  type Collection,
  isRefused,
  isTurnedOff,
  isUnread,
  NOT_PERMITTED,
  type Read,
  type Snapshot,
  type Unread,
} from './snapshot';

/** The objects known to match. With `unread` set there may be more, so an empty list proves nothing. */
export interface Listing<T> {
  items: T[];
  unread?: Unread;
  watchedSince?: string;
}

export interface UnreadRequest {
  request: ReadRequest;
  unread: Unread;
}

const NOT_COLLECTED: Unread = { state: 'not-collected' };

// A collection's array is replaced when it changes, so these indexes last from one snapshot to the next.
const byNamespace = memoizeWeakly((items: KubeObject[]) => groupBy(items, (item) => item.metadata.namespace));
const byName = memoizeWeakly((items: KubeObject[]) => groupBy(items, (item) => item.metadata.name));
const bySubject = memoizeWeakly((events: KubeEvent[]) =>
  groupBy(
    sortBy(events, (event) => -toMs(eventTime(event))),
    ({ involvedObject: subject }) =>
      keyOf(subject.kind === 'Namespace' ? { ...subject, namespace: undefined } : subject),
  ),
);

const homes = memoizeWeakly((ofKind: Collection[]) => groupBy(ofKind, ({ namespace }) => namespace || undefined));

const byObjectKind = memoizeWeakly((all: Collection[]) => groupBy(all, ({ items }) => items[0]?.kind));

function isComplete({ state }: Collection): boolean {
  return state === 'found' || state === 'absent';
}

/**
 * Reads a snapshot, and writes down what was asked for. That record is the monitor's reading list and the report's list
 * of gaps, so neither can drift from what the checks use.
 */
export class View {
  readonly gaps = new Map<string, UnreadRequest>();
  /** Set by a check that would know more if it could watch a little longer. */
  inDoubt = false;
  readonly now: number;
  private readonly collections: Map<string, Collection[]>;
  private refused?: Set<UnreadRequest>;
  private readonly listings = new Map<string, Listing<KubeObject>>();

  private optionalView?: View;
  /** Why the snapshot has no answer to a request. */
  private readonly missing: Unread;

  constructor(
    readonly snapshot: Snapshot,
    readonly requests = new Map<string, ReadRequest>(),
  ) {
    this.missing = snapshot.summaries ? NOT_PERMITTED : NOT_COLLECTED;
    this.now = toMs(snapshot.asOf);
    this.collections = groupBy(snapshot.collections, (collection) => collection.kind);
  }

  /** For what no verdict rests on. Its queries are fetched too, and its gaps are kept apart. */
  get optional(): View {
    this.optionalView ??= new View(this.snapshot, this.requests);
    return this.optionalView;
  }

  inScope(namespace: string | undefined): boolean {
    return !namespace || (this.snapshot.namespaces?.includes(namespace) ?? true);
  }

  list<T extends KubeObject>(kind: Kind<T>, namespace?: string, selector?: Selector): Listing<T> {
    return this.query(
      { type: 'objects', kind, namespace, selector: selector && formatSelector(selector) },
      selector,
    ) as Listing<T>;
  }

  get<T extends KubeObject>(kind: Kind<T>, namespace: string | undefined, name: string): Read<T> {
    if (!name) return { state: 'absent' };
    const { items, unread } = this.query({
      type: 'objects',
      kind,
      namespace: kind.namespaced ? namespace : undefined,
      name,
    });
    return items[0] ? { state: 'found', value: items[0] as T } : (unread ?? { state: 'absent' });
  }

  /** The object if it is known to exist. Use `get` to tell why it is not. */
  find<T extends KubeObject>(kind: Kind<T>, namespace: string | undefined, name: string | undefined): T | undefined {
    const read = this.get(kind, namespace, name ?? '');
    return read.state === 'found' ? read.value : undefined;
  }

  /** Every object of a kind that is at hand, without asking for more. */
  known<T extends KubeObject>(kind: Kind<T>): T[] {
    return uniqueBy(
      (this.collections.get(kind.id) ?? []).flatMap(({ items }) => items),
      keyOf,
    ) as T[];
  }

  /** An object of any kind if it is at hand, without asking for it. */
  peek({ kind, namespace, name }: Ref): KubeObject | undefined {
    return (byObjectKind(this.snapshot.collections).get(kind) ?? [])
      .flatMap(({ items }) => byName(items).get(name) ?? [])
      .find(({ metadata }) => metadata.namespace === namespace);
  }

  probe<Result>(probe: Probe<Result>): Read<Result> & { at?: string } {
    const key = keyOfRequest(probe);
    this.requests.set(key, probe);
    const result = this.snapshot.probes[key];
    const read = (result?.read ?? this.missing) as Read<Result>;
    if (isUnread(read)) this.gaps.set(key, { request: probe, unread: read });
    this.noteIfRefused(key);
    return { ...read, at: result?.at };
  }

  /** On a live cluster, what was asked for and is not collected is on its way. */
  isAwaited(read: { state: string; detail?: string } | undefined): boolean {
    return read?.state === 'not-collected' && !isTurnedOff(read) && this.snapshot.cluster.source === 'live';
  }

  /** Warning events about an object, latest first. */
  eventsAbout(target: KubeObject | Ref): KubeEvent[] {
    const uid = 'metadata' in target ? target.metadata.uid : undefined;
    const events = bySubject(this.list(Kinds.Event).items).get(keyOf(target)) ?? [];
    // A StatefulSet's new pod has the name of the old one.
    return events.filter(({ involvedObject }) => target.kind !== 'Pod' || !uid || (involvedObject.uid ?? uid) === uid);
  }

  /** Whether the cluster is known not to have this kind's CRD. */
  lacks(kind: Kind): boolean {
    if (!kind.fromCrd || this.collections.get(kind.id)?.some(({ items }) => items.length > 0)) return false;
    return this.get(Kinds.Crd, undefined, resourceName(kind)).state === 'absent';
  }

  /** The reads that `look` makes and that were refused or failed. What a dump leaves out does not count. */
  refusedDuring(look: () => unknown): UnreadRequest[] {
    const refused = new Set<UnreadRequest>();
    this.refused = refused;
    look();
    this.refused = undefined;
    return [...refused];
  }

  private noteIfRefused(key: string): void {
    const gap = this.refused && this.gaps.get(key);
    if (gap && isRefused(gap.unread)) this.refused?.add(gap);
  }

  private query(query: Query, selector?: Selector): Listing<KubeObject> {
    const key = keyOfRequest(query);
    let listing = this.listings.get(key);
    if (!listing) {
      listing = this.lacks(query.kind) ? { items: [] } : this.answer(query, selector);
      this.listings.set(key, listing);
    }
    this.noteIfRefused(key);
    return listing;
  }

  private answer(query: Query, selector?: Selector): Listing<KubeObject> {
    const { kind, namespace, name } = query;
    const ofKind = this.collections.get(kind.id) ?? [];
    const near = (home: string | undefined) => homes(ofKind).get(home) ?? [];
    const candidates = namespace ? [...near(undefined), ...near(namespace)] : near(undefined);
    const covering = sortBy(
      candidates.filter(
        (collection) =>
          (!collection.name || collection.name === name) &&
          (!collection.selector || collection.selector === query.selector),
      ),
      (collection) => [collection.namespace, collection.name, collection.selector].filter(Boolean).length,
    );
    const narrow = ({ items }: Collection) => {
      const found = (name ? byName(items).get(name) : namespace ? byNamespace(items).get(namespace) : items) ?? [];
      if (!name && !selector) return found;
      return found.filter(
        ({ metadata }) =>
          (!namespace || metadata.namespace === namespace) && (!selector || matches(selector, metadata.labels)),
      );
    };

    const whole = covering.find(isComplete);
    // A Secret is only ever asked for by name, even where a dump holds them all.
    const request =
      whole && kind.id !== Kinds.Secret.id
        ? { ...query, namespace: whole.namespace, name: whole.name, selector: whole.selector }
        : query;
    this.requests.set(keyOfRequest(request), request);
    const scope = !namespace && kind.namespaced ? this.snapshot.namespaces : undefined;
    const inScope = (all: KubeObject[]) =>
      scope ? all.filter(({ metadata }) => this.inScope(metadata.namespace)) : all;
    if (whole) return { items: inScope(narrow(whole)), watchedSince: whole.watchedSince };

    const items = inScope(uniqueBy((namespace ? candidates : ofKind).flatMap(narrow), keyOf));
    const parts = scope?.map((inScope) =>
      ofKind.find((part) => part.namespace === inScope && !part.name && !part.selector),
    );
    const failure = parts ? parts.find((part) => !part || !isComplete(part)) : covering.at(-1);
    if (parts?.every((part) => part && isComplete(part))) return { items };
    if (name && items.length > 0) return { items };
    const unread = failure ? ({ state: failure.state, detail: failure.detail } as Unread) : this.missing;
    this.gaps.set(keyOfRequest(query), { request: query, unread });
    return { items, unread };
  }
}
