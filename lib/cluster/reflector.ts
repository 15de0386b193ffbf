import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiPath, isCustom, type Kind, Kinds, METADATA, project } from '@/lib/snapshot/kinds';
import { lockRecordOf } from '@/lib/snapshot/lock-record';
import type { Query } from '@/lib/snapshot/requests';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Collection } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { SECOND, toIso, toMs } from '@/lib/text/time';
import type { ApiClient, RequestOptions } from './client';
import type { EmptyKinds } from './empty-kinds';
import { ApiError, TimeoutError, unreadFrom } from './errors';
import { type ListEnd, type OnItem, readLines, readList } from './list-stream';
import { PROTOBUF, readCrdList } from './protobuf';
import { inTurns, turnToRead } from './turns';

export interface ReflectorHost {
  client: ApiClient;
  /** Holds lists to the limit on concurrent requests. */
  limit<T>(kind: Kind, work: () => Promise<T>): Promise<T>;
  /** Resolves once watches are wanted. A one-shot run may never want them. */
  following: Promise<void>;
  emptyKinds: EmptyKinds;
  onObject(kind: Kind, before: KubeObject | undefined, after: KubeObject): void;
  /** Whether an update is stored without a call to `onChange`. */
  isRoutine(before: KubeObject, after: KubeObject): boolean;
  onChange(): void;
}

type Named = { metadata: { namespace?: string; name: string } };

const PAGE_SIZE = 500;
const RETRY_REFUSED_MS = 30 * SECOND;
const LONGEST_BACKOFF_MS = 30 * SECOND;
const SHORT_WATCH_MS = 5 * SECOND;
/** After this many short or failed watches in a row, each further one begins with a list. */
const RESUMES_AT_ONCE = 3;
/** Bookmarks come about once a minute, so a watch that has sent one and then says nothing for this long is dead. */
const SILENCE_MS = 150 * SECOND;

/** Joined, since V8 keeps a string that was concatenated as a tree, at three times the size. */
const keyOf = ({ metadata }: Named) => [metadata.namespace, metadata.name].join('/');

/** Keeps one query's answer current: a paged list, then a watch from its version, for as long as it is wanted. */
export class Reflector {
  /** True until the first answer, and again after a restart. */
  pending = true;
  private objects = new Map<string, KubeObject>();
  private items?: KubeObject[];
  private outcome: Pick<Collection, 'state' | 'detail' | 'watchedSince'> = {
    state: 'not-collected',
    detail: 'still loading',
  };
  private version?: string;
  /** Set from a watch that could not be resumed until the next one that is. */
  private isSuspended = false;
  private hasListed = false;
  private sendsBookmarks = false;
  private lastChange?: { key: string; at: number };
  private running = new AbortController();

  constructor(
    readonly query: Query,
    private readonly host: ReflectorHost,
  ) {
    void this.run(this.running.signal);
  }

  get state(): Collection['state'] {
    return this.outcome.state;
  }

  /** `followingSince` is when watches were started, or now if they were not. */
  collection(followingSince = ''): Collection {
    const { kind, namespace, name, selector } = this.query;
    this.items ??= [...this.objects.values()];
    // Time that passed between a list and its watch is no proof that nothing changed in it.
    const listedAt = this.outcome.watchedSince;
    const watchedSince = listedAt && (listedAt > followingSince ? listedAt : followingSince);
    return { kind: kind.id, namespace, name, selector, items: this.items, ...this.outcome, watchedSince };
  }

  stop(): void {
    this.running.abort();
  }

  /** Reads everything again, keeping the last answer until the new one is whole. */
  restart(): void {
    this.stop();
    this.running = new AbortController();
    this.pending = true;
    this.outcome = { ...this.outcome, watchedSince: undefined };
    this.version = undefined;
    this.lastChange = undefined;
    void this.run(this.running.signal);
  }

  /** Whether a watch that used to deliver has fallen silent, while the object that it last told of has changed again. */
  async hasFallenBehind(quietMs: number): Promise<boolean> {
    const last = this.lastChange;
    const metadata = last && this.objects.get(last.key)?.metadata;
    if (!metadata || !this.outcome.watchedSince || Date.now() - last.at < quietMs) return false;
    const path = apiPath(this.query.kind, metadata.namespace, metadata.name);
    const current = await this.host.client.json(path, { accept: METADATA, patienceMs: 5 * SECOND }).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
    });
    if (!current || (current.metadata as KubeObject['metadata']).resourceVersion === metadata.resourceVersion)
      return false;
    // The event may be on its way.
    await sleep(SECOND);
    return (this.lastChange ?? last) === last;
  }

  private get isSecret(): boolean {
    return this.query.kind.id === 'Secret';
  }

  private async run(signal: AbortSignal): Promise<void> {
    let failures = 0;
    while (!signal.aborted) {
      let pause = 0;
      let openedAt: number | undefined;
      try {
        if (!this.version)
          await this.host.limit(this.query.kind, () => (this.isSecret ? this.getByName(signal) : this.list(signal)));
        await this.host.following;
        if (!(await this.isWorthWatching(signal))) continue;
        const events = await this.openWatch(signal);
        openedAt = Date.now();
        await this.follow(events, signal);
      } catch (error) {
        if (signal.aborted) return;
        pause = this.version ? this.recoverWatch(error, openedAt !== undefined) : this.recoverList(error, failures);
      }
      // A watch that ends at once, even cleanly or with a 410, must not become a busy loop.
      failures = openedAt && Date.now() - openedAt > SHORT_WATCH_MS ? 0 : failures + 1;
      if (this.version && failures > RESUMES_AT_ONCE) this.giveUpWatch();
      const backoff = Math.min(125 * 2 ** failures, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
      await sleep(Math.max(pause, backoff), undefined, { signal }).catch(() => {});
    }
  }

  /** False once an empty kind that was not watched is to be listed again. */
  private async isWorthWatching(signal: AbortSignal): Promise<boolean> {
    const { kind, name } = this.query;
    const isStillEmpty = () => !signal.aborted && this.objects.size === 0;
    if (!isCustom(kind) || name || !isStillEmpty()) return true;
    return this.host.emptyKinds.isWatched({
      kind: kind.kind,
      isStillEmpty,
      onWait: () => {
        this.outcome = { ...this.outcome, watchedSince: undefined };
        this.version = undefined;
      },
      onNamed: () => {
        this.pending ||= !signal.aborted;
      },
    });
  }

  /** Notes a failed list, and says how long to wait at least. */
  private recoverList(error: unknown, failures: number): number {
    const status = error instanceof ApiError ? error.status : 0;
    if (status === 410 && failures < 3) return 0;
    if (status === 403 || status === 404) this.replace(new Map());
    this.settle(status === 404 ? { state: 'absent' } : unreadFrom(error));
    return status === 403 || status === 404 ? RETRY_REFUSED_MS : 0;
  }

  /** A watch that was cut, as by an idle timeout, resumes from its last version and misses nothing. */
  private recoverWatch(error: unknown, wasOpen: boolean): number {
    const status = error instanceof ApiError ? error.status : 0;
    if (status === 410) this.version = undefined;
    else if (status === 403 || status === 404 || (wasOpen && (status || error instanceof SyntaxError)))
      this.giveUpWatch();
    else if (!wasOpen && !(error instanceof TimeoutError)) this.suspendWatch();
    return status === 403 ? RETRY_REFUSED_MS : 0;
  }

  /** What was read still stands, but nothing may be concluded from its not changing. */
  private suspendWatch(): void {
    if (!this.outcome.watchedSince) return;
    this.settle({ ...this.outcome, watchedSince: undefined });
    this.isSuspended = true;
  }

  /** Where a watch cannot be kept, a list either brings the objects up to date or gives the reason as a gap. */
  private giveUpWatch(): void {
    this.suspendWatch();
    this.version = undefined;
  }

  private settle(outcome: Reflector['outcome']): void {
    this.outcome = outcome;
    this.isSuspended = false;
    this.pending = false;
    this.host.onChange();
  }

  private replace(objects: Map<string, KubeObject>): void {
    for (const [key, object] of objects) this.host.onObject(this.query.kind, this.objects.get(key), object);
    this.objects = objects;
    this.items = undefined;
  }

  private selectors(): Record<string, string | undefined> {
    const { kind, name, selector } = this.query;
    const join = (...terms: (string | undefined)[]) => terms.filter(Boolean).join(',') || undefined;
    return {
      labelSelector: join(kind.labelSelector, selector),
      fieldSelector: join(kind.fieldSelector, name && `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`),
    };
  }

  private async list(signal: AbortSignal): Promise<void> {
    const { kind } = this.query;
    const objects = new Map<string, KubeObject>();
    const cap = kind.cap ?? Number.POSITIVE_INFINITY;
    const keep = (raw: Record<string, unknown>) => {
      if (objects.size >= cap + PAGE_SIZE) return 'enough';
      const object = project(kind, raw);
      if (object) objects.set(keyOf(object), object);
      return undefined;
    };
    // The first answer may come from the API server's cache, which costs it half. A later one must not go back in time.
    const resourceVersion = this.hasListed ? undefined : '0';
    let page: ListEnd;
    do {
      const token = page?.metadata?.continue;
      const query = { ...this.selectors(), limit: PAGE_SIZE, ...(token ? { continue: token } : { resourceVersion }) };
      page = await this.readPage({ query, signal }, keep);
    } while (page?.metadata?.continue && objects.size < cap);
    signal.throwIfAborted();
    this.hasListed = true;
    // The cache does not page, and a list that is left half-way gives no version to watch from.
    if (!page && resourceVersion) return this.list(signal);
    this.replace(objects);
    const locks = [...objects.values()].filter(lockRecordOf);
    const [freshest] = sortBy(locks, (lock) => -toMs(lockRecordOf(lock)?.renewTime) || 0);
    this.lastChange = freshest && { key: keyOf(freshest), at: Date.now() };
    this.version = page?.metadata?.resourceVersion ?? '0';
    const isWhole = page && !page.metadata?.continue;
    this.settle(isWhole ? { state: 'found', watchedSince: toIso(this.host.client.now()) } : this.capped());
  }

  /** CRDs are the largest list by far, and as protobuf they cost the API server and us a fraction. */
  private async readPage(options: RequestOptions, onItem: OnItem): Promise<ListEnd> {
    const { kind, namespace } = this.query;
    const accept =
      kind.id === Kinds.Crd.id ? `${PROTOBUF},application/json` : kind.metadataOnly ? `${METADATA}List` : undefined;
    let read = readList;
    const body = await this.host.client.open(apiPath(kind, namespace), {
      ...options,
      accept,
      onHeaders(headers) {
        read = headers['content-type'] === PROTOBUF ? readCrdList : readList;
      },
    });
    return read(inTurns(body), onItem);
  }

  private capped(): Reflector['outcome'] {
    return {
      state: 'not-collected',
      detail: `only the first ${this.query.kind.cap?.toLocaleString('en-US')} are read`,
    };
  }

  /** Secrets are never listed. The watch that follows is for this one name, and carries no data. */
  private async getByName(signal: AbortSignal): Promise<void> {
    const { kind, namespace, name } = this.query;
    const raw = await this.host.client.json(apiPath(kind, namespace, name), { signal }).catch((error) => {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    });
    await turnToRead();
    signal.throwIfAborted();
    const object = raw && project(kind, raw);
    this.replace(new Map(object ? [[keyOf(object), object]] : []));
    this.version = '0';
    this.settle({ state: object ? 'found' : 'absent' });
  }

  private openWatch(signal: AbortSignal): Promise<Readable> {
    const { kind, namespace } = this.query;
    const timeoutSeconds = Math.round(1200 + Math.random() * 1200);
    return this.host.client.open(apiPath(kind, namespace), {
      // From version 0, bookmarks would turn this into a streaming list, which not every server can give.
      query: {
        ...this.selectors(),
        watch: true,
        resourceVersion: this.version,
        allowWatchBookmarks: this.version !== '0',
        timeoutSeconds,
      },
      accept: kind.metadataOnly || this.isSecret ? METADATA : undefined,
      patienceMs: this.sendsBookmarks ? SILENCE_MS : (timeoutSeconds + 30) * SECOND,
      signal,
    });
  }

  private async follow(events: Readable, signal: AbortSignal): Promise<void> {
    if (this.isSuspended) this.settle({ ...this.outcome, watchedSince: toIso(this.host.client.now()) });
    // A Secret's watch begins by telling of the Secret. If it does not, the Secret was deleted while no watch was open.
    const isExpected = this.isSecret && this.objects.size > 0;
    const expire = () => events.destroy(new ApiError(410, 'the Secret is gone'));
    const expecting = isExpected ? setTimeout(expire, SHORT_WATCH_MS) : undefined;
    // Hundreds of custom kinds can change together. Other watches never wait, or a Lease could look expired.
    const chunks = isCustom(this.query.kind) ? inTurns(events) : events;
    try {
      for await (const line of readLines(chunks)) {
        clearTimeout(expecting);
        const { type, object: raw } = JSON.parse(line);
        if (type === 'ERROR') throw new ApiError(raw.code, raw.message);
        if (this.isSecret) {
          const known = [...this.objects.values()][0]?.metadata.resourceVersion;
          if (type === 'DELETED' || raw.metadata.resourceVersion !== known) await this.getByName(signal);
          continue;
        }
        this.version = raw.metadata.resourceVersion;
        if (type === 'BOOKMARK') this.sendsBookmarks = true;
        else this.apply(type, raw);
      }
    } finally {
      clearTimeout(expecting);
    }
  }

  private apply(type: string, raw: Named): void {
    const { kind } = this.query;
    const key = keyOf(raw);
    const before = this.objects.get(key);
    const object = type === 'DELETED' ? undefined : project(kind, raw);
    if (!object) this.objects.delete(key);
    else if (!before && this.objects.size >= (kind.cap ?? Number.POSITIVE_INFINITY)) this.outcome = this.capped();
    else {
      this.objects.set(key, object);
      this.lastChange = { key, at: Date.now() };
      this.host.onObject(kind, before, object);
    }
    this.items = undefined;
    if (!before || !object || !this.host.isRoutine(before, object)) this.host.onChange();
  }
}
