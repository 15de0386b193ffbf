import pLimit from 'p-limit';
import { isCustom, type Kind, Kinds } from '@/lib/snapshot/kinds';
import { isProbe, isQuery, keyOfRequest, type Query, type ReadRequest } from '@/lib/snapshot/requests';
import type { ClusterInfo, Snapshot } from '@/lib/snapshot/snapshot';
import { present, unique, uniqueBy } from '@/lib/text/collections';
import { SECOND, toIso } from '@/lib/text/time';
import type { ApiClient } from './client';
import { EmptyKinds } from './empty-kinds';
import { ApiError, unreadFrom } from './errors';
import { Reflector, type ReflectorHost } from './reflector';
import { ProbeScheduler } from './scheduler';

export interface ReaderOptions extends Pick<ReflectorHost, 'onObject' | 'isRoutine' | 'onChange'> {
  client: ApiClient;
  cluster: ClusterInfo;
  namespaces?: string[];
  /** False turns off the probes that connect to pods. */
  probes?: boolean;
  /** Tried first after a 403 to a list of the whole cluster. */
  firstNamespace?: string;
}

const CONCURRENT_LISTS = 6;
const HEARTBEAT_MS = 5 * SECOND;
const ASLEEP_AFTER_MS = 4 * HEARTBEAT_MS;
/** A want that comes and goes, as during a rollout, keeps its watch for this long. */
const LINGER_MS = 30 * SECOND;
/** After a 403, a kind is tried in at most this many namespaces. */
const MAX_FALLBACK_NAMESPACES = 50;

/** So many questions about single resources are kept current at a time. */
const MAX_QUESTIONS = 20;

const holdsLocks = ({ id, metadataOnly }: Kind) => id === Kinds.Lease.id || metadataOnly === true;

/** Reads from a live cluster whatever is wanted of it, and nothing else. */
export class ClusterReader {
  readonly emptyKinds = new EmptyKinds();
  private readonly reflectors = new Map<string, { reflector: Reflector; wantedAt: number }>();
  /** The reflectors that only questions have wanted. */
  private readonly ofQuestions = new Set<string>();
  private readonly questions = new Map<string, { requests: ReadRequest[]; askedAt: number }>();
  private repeatRequest = () => false;
  private readonly probes: ProbeScheduler;
  private readonly host: ReflectorHost;
  private startWatches = () => {};
  private heartbeat?: NodeJS.Timeout;
  private beatDueAt = Number.POSITIVE_INFINITY;
  private followingSince?: string;
  private trouble?: string;
  private stopped = false;

  constructor(private readonly options: ReaderOptions) {
    const { client, onObject, isRoutine, onChange } = options;
    const following = new Promise<void>((resolve) => {
      this.startWatches = resolve;
    });
    // Hundreds of lists of custom resources must not keep the next few questions waiting.
    const [ofCustom, ofOthers] = [pLimit(client.inFlight(CONCURRENT_LISTS)), pLimit(client.inFlight(CONCURRENT_LISTS))];
    const limit: ReflectorHost['limit'] = (kind, work) => (isCustom(kind) ? ofCustom : ofOthers)(work);
    this.host = { client, onObject, isRoutine, onChange, following, emptyKinds: this.emptyKinds, limit };
    this.probes = new ProbeScheduler(client, onChange, options.probes);
  }

  /** Why the cluster is out of sight, if it is. */
  get lost(): string | undefined {
    this.noticeSleep();
    return this.trouble;
  }

  /** Whether a probe, or a list of one of these kinds, has no answer yet. */
  isPending(isCounted: (kind: Kind) => boolean = () => true): boolean {
    for (const { reflector } of this.reflectors.values())
      if (reflector.pending && isCounted(reflector.query.kind)) return true;
    return this.probes.isPending;
  }

  /** Reads these too, for as long as the question is asked again. */
  requestAlso(question: string, requests: ReadRequest[]): void {
    this.questions.delete(question);
    this.questions.set(question, { requests, askedAt: Date.now() });
    this.repeatRequest();
  }

  /** Returns whether these take over something that was read for a question, and so was not yet in their snapshot. */
  request(own: ReadRequest[], troubled?: Set<string | undefined>): boolean {
    if (this.stopped) return false;
    this.repeatRequest = () => this.request(own, troubled);
    for (const [question, { askedAt }] of this.questions)
      if (Date.now() - askedAt > LINGER_MS || this.questions.size > MAX_QUESTIONS) this.questions.delete(question);
    const asked = [...this.questions.values()].flatMap(({ requests }) => requests);
    const now = Date.now();
    let hasTakenOver = false;
    for (const requests of [own, asked])
      for (const query of requests.filter(isQuery).flatMap((each) => this.spread(each))) {
        const key = keyOfRequest(query);
        const known = this.reflectors.get(key);
        if (requests === own) hasTakenOver = this.ofQuestions.delete(key) || hasTakenOver;
        else if (!known) this.ofQuestions.add(key);
        if (known) known.wantedAt = now;
        else this.reflectors.set(key, { reflector: new Reflector(query, this.host), wantedAt: now });
      }
    for (const [key, { reflector, wantedAt }] of this.reflectors) {
      if (now - wantedAt < LINGER_MS) continue;
      reflector.stop();
      this.reflectors.delete(key);
      this.ofQuestions.delete(key);
    }
    // Of two requests for one probe, the first has its way, and the inputs of a question's may be out of date.
    this.probes.request(uniqueBy([...own, ...asked].filter(isProbe), keyOfRequest), troubled);
    return hasTakenOver;
  }

  /** Without what was read for questions, a diagnosis is the same whoever asks what, and keeps none of their watches. */
  snapshot({ withQuestions = true } = {}): Snapshot {
    const { client, cluster, namespaces } = this.options;
    const asOf = toIso(client.now());
    const collections = [...this.reflectors]
      .filter(([key]) => withQuestions || !this.ofQuestions.has(key))
      .map(([, { reflector }]) => reflector.collection(this.followingSince ?? asOf));
    return {
      cluster,
      asOf,
      lost: this.lost,
      namespaces,
      collections,
      probes: this.probes.results(),
      problems: [],
    };
  }

  /** Goes on from the first answers: watches, polls, and a heartbeat. */
  follow(): void {
    if (this.heartbeat || this.stopped) return;
    this.followingSince = toIso(this.options.client.now());
    this.startWatches();
    this.probes.startPolling(() => this.lost !== undefined);
    this.scheduleHeartbeat();
  }

  probeAgain(): void {
    this.probes.invalidate();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.heartbeat);
    this.probes.stop();
    this.emptyKinds.stop();
    for (const { reflector } of this.reflectors.values()) reflector.stop();
    this.options.client.dropConnections();
  }

  /** A query for the whole cluster is made by namespace under `-n`, and also by namespace after a 403. */
  private spread(query: Query): Query[] {
    if (query.namespace || !query.kind.namespaced) return [query];
    const within = (namespaces: string[]) => namespaces.map((namespace) => ({ ...query, namespace }));
    if (this.options.namespaces) return within(this.options.namespaces);
    if (this.reflectors.get(keyOfRequest(query))?.reflector.state !== 'forbidden') return [query];
    const own = this.options.client.target.namespace;
    const all =
      this.reflectors.get(keyOfRequest({ type: 'objects', kind: Kinds.Namespace }))?.reflector.collection().items ?? [];
    const names = all.map(({ metadata }) => metadata.name).filter((name) => name !== 'kube-node-lease');
    return [
      query,
      ...within(unique([this.options.firstNamespace, own, ...names].filter(present)).slice(0, MAX_FALLBACK_NAMESPACES)),
    ];
  }

  /** Timers stand still while a machine sleeps, and the wall clock does not. Our watches slept too. */
  private noticeSleep(): void {
    if (Date.now() - this.beatDueAt < ASLEEP_AFTER_MS) return;
    this.beatDueAt = Date.now();
    this.trouble = 'this machine was asleep';
  }

  private scheduleHeartbeat(): void {
    const pause = this.lost ? SECOND : HEARTBEAT_MS;
    this.beatDueAt = Date.now() + pause;
    this.heartbeat = setTimeout(async () => {
      await this.beat(({ id }) => id === Kinds.Lease.id, HEARTBEAT_MS);
      if (!this.stopped) this.scheduleHeartbeat();
    }, pause);
  }

  /** One connection can die while others live. Locks change all the time, so their watches are where that shows. */
  private async confirmWatches(isChosen: (kind: Kind) => boolean, quietMs: number): Promise<void> {
    const chosen = [...this.reflectors.values()].filter(({ reflector }) => isChosen(reflector.query.kind));
    const behind = await Promise.all(chosen.map(({ reflector }) => reflector.hasFallenBehind(quietMs)));
    if (behind.includes(true)) throw new Error('a watch went silent while the cluster changed');
  }

  private async beat(isConfirmed: (kind: Kind) => boolean, quietMs: number): Promise<void> {
    this.noticeSleep();
    const { client, onChange } = this.options;
    try {
      await client.text('/version', { patienceMs: HEARTBEAT_MS });
      if (this.lost && !this.stopped) {
        // An API server that has just started answers this before it can authorise anything else.
        await client.text('/readyz', { accept: '*/*', patienceMs: HEARTBEAT_MS }).catch((error) => {
          if (!(error instanceof ApiError) || /poststarthook\S+ failed|informer-sync failed/.test(error.message))
            throw error;
        });
        client.dropConnections();
        for (const { reflector } of this.reflectors.values()) reflector.restart();
        this.probes.invalidate();
        this.trouble = undefined;
      } else if (this.followingSince) await this.confirmWatches(isConfirmed, quietMs);
    } catch (error) {
      this.trouble = unreadFrom(error).detail;
      client.dropConnections();
    }
    onChange();
  }

  /** Asks now, and not at the next heartbeat, whether the API server is still there, and whether locks are still heard from. */
  checkConnection(): Promise<void> {
    return this.beat(holdsLocks, 2 * SECOND);
  }
}
