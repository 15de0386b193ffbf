import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '@/lib/cluster/client';
import type { Config, Maintenance, ResourceQuery, Settings } from '@/lib/config/schema';
import { asLoading, asStale, type Diagnosis } from '@/lib/engine/diagnose';
import { answerFrom, preflightQuestion, type Question, whyQuestion } from '@/lib/engine/questions';
import type { History } from '@/lib/history';
import type { ChangeQuery, WatchedChange } from '@/lib/history/changes';
import type { Serving } from '@/lib/pages/moment';
import { spanOf } from '@/lib/pages/ranges';
import type { Preflight, PreflightAnswer } from '@/lib/report/preflight';
import type { Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import type { Answer, NoAnswer, Why } from '@/lib/report/why';
import type { ReadRequest } from '@/lib/snapshot/requests';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { memoizeWeakly } from '@/lib/text/collections';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';
import { MAX_WATCHED_CHANGES } from './change-tracker';
import { linkAliasOf } from './cluster-ids';
import type { RestartBackfill } from './prometheus';
import { liveObjects, proxy } from './proxy';
import { readingOf } from './reading';
import { type Connection, Session } from './session';
import { snapshotFileOf } from './source';
import type { ClusterMonitor, Proxied } from './types';

/** Time alone can change a verdict, so the cluster is evaluated this often even when nothing arrives. */
const TICK_MS = 2 * SECOND;
/** Where evaluating takes long, ticks come less often, so that they use about a tenth of a core. */
const tickAt = (costMs: number) => Math.min(Math.max(TICK_MS, 10 * costMs), 3 * TICK_MS);
const SHORTEST_REST_MS = 150;
/** A new fault waits this long for the logs and probes that it asked for, so that it appears with its real cause. */
const HOLD_MS = 1500;
/** With more operators than this, the first cards do not wait for the rest, and are shown as loading. */
const FEW_OPERATORS = 30;
const HOLD_AFTER_OUTAGE_MS = 10 * SECOND;
const MAX_CONFIRMATIONS = 3;
const PAGE_LOAD_MS = SECOND;

const verdictsOf = memoizeWeakly(({ findings, operators, stale, loading }: Report): string => {
  const statuses = operators.map(({ id, signals }) => [
    id,
    Object.values(signals).map(({ status, settling }) => [status, settling]),
  ]);
  return JSON.stringify([stale, loading, statuses, findings.map(({ id, severity }) => [id, severity])]);
});

function leasesOf({ findings, operators }: Report): string {
  const ids = findings.filter(({ signal }) => signal === 'lease').map(({ id }) => id);
  return JSON.stringify([ids, operators.map(({ signals }) => signals.lease.status)]);
}

/** Viewers with one question share an answer until the cluster is evaluated again. */
const answersOf = memoizeWeakly((_: Diagnosis) => new Map<string, Promise<unknown>>());

/** The verdicts, and the figures beside them. */
function cardsOf(report: Report): string {
  const figures = report.operators.map(({ version, restarts, resources }) => [version, restarts, resources]);
  return verdictsOf(report) + JSON.stringify(figures);
}

interface LiveOptions {
  namespaces?: string[];
  backfill?: RestartBackfill;
  kubeconfig?: string;
  historyId?: string;
}

/** An instance that sees only some namespaces must not end the findings of one that sees them all. */
export function historyKeyOf(id: string, namespaces: string[] = []): string {
  return [id, ...namespaces.toSorted()].join(' ');
}

/** Keeps one current diagnosis of a live cluster, however many are looking. */
export class LiveMonitor implements ClusterMonitor {
  revision = 0;
  serving?: Serving;
  /** Resolves once there is something to show. */
  readonly ready: Promise<void>;
  readonly kubeconfig?: string;
  readonly linkAlias: string;
  readonly lacksUid: boolean;
  private current?: Diagnosis;
  private readonly session: Session;
  private readonly listeners = new Set<() => void>();
  private readonly lifetime = new AbortController();
  private readonly backfill?: RestartBackfill;
  private readonly historyKey: string;
  private traffic: { at: number; requests: number }[] = [];
  private hasLoaded = false;
  private hasChanged = false;
  private announcedAt = 0;
  private pageLoad?: Promise<void>;

  constructor(
    private readonly connection: Connection,
    settings: Settings,
    private readonly history: History,
    { namespaces, backfill, kubeconfig, historyId = connection.cluster.id }: LiveOptions = {},
  ) {
    this.kubeconfig = kubeconfig;
    this.backfill = backfill;
    this.historyKey = historyKeyOf(historyId, namespaces);
    this.linkAlias = linkAliasOf(connection.identity);
    this.lacksUid = !connection.identity.uid;
    this.session = new Session(connection, settings, { namespaces, goesOn: true });
    for (const { operator, at } of history.lastSightings(this.historyKey))
      this.session.observer.seeOperator(operator, at);
    const lastSeen = history.lastSeen(this.historyKey);
    const last = lastSeen && history.reportAt(this.historyKey, connection.cluster, lastSeen);
    if (last) this.session.observer.sightingLog?.resume(last);
    const span = spanOf('30d', toIso(connection.client.now()));
    this.session.observer.changeTracker?.restore(
      history.changes(this.historyKey, { span, limit: MAX_WATCHED_CHANGES }),
    );
    this.session.on('change', () => {
      this.hasChanged = true;
    });
    this.ready = this.start();
  }

  get diagnosis(): Diagnosis {
    if (!this.current) throw new Error('The cluster has not been read yet.');
    return this.current;
  }

  get client(): ApiClient {
    return this.connection.client;
  }

  get historyProblem(): string | undefined {
    return this.history.problem ?? this.backfill?.problem;
  }

  get historyReadProblem(): string | undefined {
    return this.history.readProblem;
  }

  get requestsPerSecond(): number {
    const [first = { at: 0, requests: 0 }] = this.traffic;
    return (this.connection.client.requests - first.requests) / Math.max((Date.now() - first.at) / SECOND, 1);
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  reportAt(time: string): Report | undefined {
    return this.history.reportAt(this.historyKey, this.diagnosis.report.cluster, time);
  }

  watchedChanges(query: ChangeQuery): WatchedChange[] {
    return this.history.changes(this.historyKey, query);
  }

  readAlso(question: string, requests: ReadRequest[]): void {
    if (requests.length > 0) this.session.reader.requestAlso(question, requests);
  }

  timeline(span: Span, operator?: string, detail?: Detail): Timeline {
    const own = this.history.timeline(this.historyKey, span, operator, detail);
    return this.backfill?.fill(own, operator) ?? own;
  }

  why(asked: ResourceQuery): Promise<Answer> {
    return this.ask(whyQuestion(asked));
  }

  preflight(maintenance: Maintenance): Promise<PreflightAnswer> {
    return this.ask(preflightQuestion(maintenance));
  }

  proxy(path: string, query: URLSearchParams): Promise<Proxied> {
    return proxy(this.diagnosis, liveObjects(this.connection.client), path, query);
  }

  snapshotFile(): Buffer {
    return snapshotFileOf(this.diagnosis);
  }

  reconfigure(config: Config): void {
    this.session.settings = { ...this.session.settings, config };
    this.hasChanged = true;
  }

  /** All that has been read by now, which after `why` is more than the diagnosis holds. */
  snapshot(): Snapshot {
    return { ...this.session.reader.snapshot(), observations: this.session.observer.observations() };
  }

  /** The first reading of a large cluster takes the whole processor, so it pauses for a page that is being opened. */
  pauseLoading(): void {
    if (this.hasLoaded) return;
    this.pageLoad = sleep(PAGE_LOAD_MS);
    this.client.throttle.holdUntil(this.pageLoad);
  }

  stop(): void {
    this.lifetime.abort();
    this.session.reader.stop();
  }

  private async ask<T extends Why | Preflight>(question: Question<T>): Promise<T | NoAnswer> {
    const { diagnosis } = this;
    if (diagnosis.report.stale) return answerFrom(diagnosis, question);
    const answers = answersOf(diagnosis);
    if (!answers.has(question.key)) answers.set(question.key, this.session.ask(question));
    return answers.get(question.key) as Promise<T | NoAnswer>;
  }

  private async start(): Promise<void> {
    await this.session.answered(AbortSignal.timeout(HOLD_AFTER_OUTAGE_MS));
    const cost = await this.refresh();
    this.session.reader.follow();
    void this.keepCurrent(cost);
  }

  private async keepCurrent(firstCost: number): Promise<void> {
    let judgedAt = Date.now();
    let cost = firstCost;
    let wasQuiet = false;
    while (!this.lifetime.signal.aborted) {
      // While changes keep coming, resting for longer than an evaluation takes leaves most of the processor to the viewers.
      await sleep(Math.max(SHORTEST_REST_MS, wasQuiet ? 0 : 2 * cost));
      await this.pageLoad;
      wasQuiet = !this.hasChanged;
      if (this.lifetime.signal.aborted || (wasQuiet && Date.now() - judgedAt < tickAt(cost))) continue;
      cost = await this.refresh().catch((error) => {
        this.loseSight(`opvitals failed to evaluate it, which is a bug: ${messageOf(error)}`);
        return SECOND;
      });
      judgedAt = Date.now();
    }
  }

  /** Evaluates the cluster and shows the result. Returns what one evaluation cost, in milliseconds. */
  private async refresh(): Promise<number> {
    const { session } = this;
    const hold = AbortSignal.timeout(this.current?.report.stale ? HOLD_AFTER_OUTAGE_MS : HOLD_MS);
    this.hasChanged = false;
    const started = performance.now();
    let next = await session.evaluate();
    const cost = performance.now() - started;
    const isNews = () => !this.current || verdictsOf(next.report) !== verdictsOf(this.current.report);
    const isWorthWaiting = this.current !== undefined || next.report.operators.length <= FEW_OPERATORS;
    for (let round = 0; round < MAX_CONFIRMATIONS; round += 1) {
      while (isWorthWaiting && !session.isWhole && !hold.aborted && !next.report.stale && isNews()) {
        await session.answered(hold);
        next = await session.evaluate();
      }
      this.hasLoaded ||= session.isWhole;
      if (!this.current || next.report.stale || !isNews()) break;
      // Silence looks like an expired lease, and an outage like a failed read: make sure that it is neither.
      await session.reader.checkConnection();
      // Renewals that were held up, as while this process was stopped, have arrived by now.
      const doubted = next;
      if (leasesOf(doubted.report) === leasesOf(this.current.report)) break;
      next = await session.evaluate();
      if (verdictsOf(next.report) === verdictsOf(doubted.report)) break;
    }
    // Showing writes history, which holds the event loop too.
    await setImmediate();
    const { lost } = session.reader;
    if (lost && this.current) this.loseSight(lost);
    else this.show(this.hasLoaded ? next : { ...next, report: asLoading(next.report) });
    return cost;
  }

  private loseSight(why: string): void {
    this.show({ ...this.diagnosis, report: asStale(this.diagnosis.report, why) });
  }

  private show(next: Diagnosis): void {
    if (this.lifetime.signal.aborted) return;
    const isNews = !this.current || cardsOf(next.report) !== cardsOf(this.current.report);
    this.current = next;
    if (!isNews && Date.now() - this.announcedAt < TICK_MS) return;
    this.announcedAt = Date.now();
    this.revision += 1;
    const sample = { at: Date.now(), requests: this.connection.client.requests };
    this.traffic = [...this.traffic.filter(({ at }) => sample.at - at < MINUTE), sample];
    if (next.report.stale || next.report.loading) this.history.pause(this.historyKey);
    else this.history.record(this.historyKey, readingOf(next));
    if (this.hasLoaded) void this.backfill?.refresh(next);
    for (const listener of this.listeners) listener();
  }
}
