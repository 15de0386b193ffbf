import { ApiError } from '@/lib/cluster/errors';
import type { Permission } from '@/lib/cluster/reviews';
import type { Maintenance, ResourceQuery } from '@/lib/config/schema';
import { writeSnapshot } from '@/lib/dump/snapshot-file';
import { asLoading, type Diagnosis, diagnose } from '@/lib/engine/diagnose';
import { preflightQuestion, type Question, whyQuestion } from '@/lib/engine/questions';
import { definitionsNamed } from '@/lib/model/resources/definitions';
import type { LiveMonitor } from '@/lib/monitor/live';
import { liveObjects, proxy } from '@/lib/monitor/proxy';
import type { ClusterMonitor, Proxied } from '@/lib/monitor/types';
import type { Serving, Source } from '@/lib/pages/moment';
import type { Preflight, PreflightAnswer } from '@/lib/report/preflight';
import type { Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import type { Answer, NoAnswer, Why } from '@/lib/report/why';
import { Kinds, kindOfCrd, resourceName } from '@/lib/snapshot/kinds';
import type { ReadRequest } from '@/lib/snapshot/requests';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { finish } from '@/lib/text/collections';
import { messageOf } from '@/lib/text/words';
import { type Present, readableReport, readableTimeline } from './history';
import { mayReadKey } from './kinds';
import { type Rights, toRead } from './rights';
import { exportable, readableSnapshot } from './snapshot';

export function reviewFailure(error: unknown): string {
  return `The API server did not say what you may read (${messageOf(error)}), so nothing is shown.`;
}

/**
 * A cluster as one viewer may see it: the engine, run on what they could have read themselves. A member that is added
 * to ClusterMonitor is answered from `this.diagnosis`, and never by handing on what `live` returns.
 */
export class RestrictedMonitor implements ClusterMonitor, Source {
  readonly isRestricted = true;
  private evaluated?: Diagnosis;

  private constructor(
    private readonly live: LiveMonitor,
    private readonly whole: Diagnosis,
    private readonly rights: Rights,
    private readonly readable: Snapshot,
    private readonly withQuestions: Snapshot,
  ) {}

  /** Rejects if a review fails. */
  static async of(live: LiveMonitor, whole: Diagnosis, rights: Rights): Promise<RestrictedMonitor> {
    const readableOf = (snapshot: Snapshot) => rights.settle((may) => readableSnapshot(whole, snapshot, may));
    const own = whole.model.view.snapshot;
    const readable = await readableOf(own);
    const read = live.snapshot();
    const withQuestions = read.collections.length > own.collections.length ? await readableOf(read) : readable;
    return new RestrictedMonitor(live, whole, rights, readable, withQuestions);
  }

  /** Evaluated on first use, since a request is mostly about one cluster of a fleet. */
  get diagnosis(): Diagnosis {
    if (!this.evaluated) {
      const own = diagnose(this.readable, this.whole.model.settings);
      this.evaluated = this.whole.report.loading ? { ...own, report: asLoading(own.report) } : own;
    }
    return this.evaluated;
  }

  get revision(): number {
    return this.live.revision;
  }

  get linkAlias(): string {
    return this.live.linkAlias;
  }

  get serving(): Serving {
    return { alertmanagerUrl: this.live.serving?.alertmanagerUrl };
  }

  get historyProblem(): string | undefined {
    return this.live.historyProblem && 'History may be incomplete.';
  }

  get historyReadProblem(): string | undefined {
    return this.live.historyReadProblem && 'History cannot be read.';
  }

  subscribe(listener: () => void): () => void {
    return this.live.subscribe(listener);
  }

  reportAt(time: string): Report | undefined {
    const past = this.live.reportAt(time);
    return past && readableReport(this.present(), past);
  }

  timeline(span: Span, operator?: string, detail?: Detail): Timeline {
    return readableTimeline(this.present(), this.live.timeline(span, operator, detail));
  }

  /** What is read comes to this viewer only through `readableSnapshot`. */
  readAlso(question: string, requests: ReadRequest[]): void {
    this.live.readAlso(question, requests);
  }

  snapshot(): Snapshot {
    return this.withQuestions;
  }

  async why(asked: ResourceQuery): Promise<Answer> {
    const kinds = definitionsNamed(this.whole.model, asked.kind).map(kindOfCrd);
    const [first] = kinds;
    if (!first) return { reason: 'not-found', error: `No kind of custom resource called "${asked.kind}" was found.` };
    return this.unlessReviewFails(async () => {
      const isReadable = await this.rights.settle((may) =>
        kinds.some((kind) => may(toRead(kind, 'list', kind.namespaced ? asked.namespace : undefined))),
      );
      if (!isReadable && asked.namespace)
        return { reason: 'forbidden', error: `You may not list ${resourceName(first)} in ${asked.namespace}.` };
      return this.answer(whyQuestion(asked), isReadable ? await this.live.why(asked) : undefined, asked);
    });
  }

  preflight(maintenance: Maintenance): Promise<PreflightAnswer> {
    return this.unlessReviewFails(async () => {
      // Advice on a drain or an uninstall that rests on a few namespaces would do harm in the others.
      const isReadable = await this.rights.settle((may) =>
        [Kinds.Pod, Kinds.Deployment].every((kind) => may(toRead(kind, 'list'))),
      );
      if (!isReadable)
        return {
          reason: 'forbidden',
          error: 'A preflight takes the permission to list pods and deployments in all namespaces.',
        };
      return this.answer(preflightQuestion(maintenance), await this.live.preflight(maintenance));
    });
  }

  proxy(path: string, query: URLSearchParams): Promise<Proxied> {
    const objects = liveObjects(this.live.client);
    const demand = async (permission: Permission) => {
      const what = [permission.resource, permission.subresource].filter(Boolean).join('/');
      if (!(await this.rights.settle((may) => may(permission))))
        throw new ApiError(403, `You may not get ${what} here.`);
    };
    const permitted: typeof objects = {
      get: (target) =>
        demand(toRead(target.kind, 'get', target.namespace, target.name)).then(() => objects.get(target)),
      log: (pod, request) =>
        demand({ ...toRead(Kinds.Pod, 'get', pod.namespace, pod.name), subresource: 'log' }).then(() =>
          objects.log(pod, request),
        ),
    };
    return proxy(this.diagnosis, permitted, path, query);
  }

  snapshotFile(): Buffer {
    return writeSnapshot({ ...exportable(this.diagnosis), graceMs: this.whole.model.settings.graceMs });
  }

  /** Asking `live` has made it read what the question needs. Of its answer, only whether that has arrived is used. */
  private async answer<T extends Why | Preflight>(
    question: Question<T>,
    ofLive: T | NoAnswer | undefined,
    asked?: ResourceQuery,
  ): Promise<T | NoAnswer> {
    const read = this.live.snapshot();
    const snapshot = await this.rights.settle((may) => readableSnapshot(this.whole, read, may, asked));
    const { answer } = finish(question.evaluate(snapshot, this.whole.model.settings));
    return 'loading' in answer && ofLive && 'loading' in ofLive ? { ...answer, loading: ofLive.loading } : answer;
  }

  private unlessReviewFails<T>(ask: () => Promise<T | NoAnswer>): Promise<T | NoAnswer> {
    return ask().catch((error) => ({ reason: 'unread', error: reviewFailure(error) }));
  }

  private present(): Present {
    const { report, model } = this.diagnosis;
    return {
      report,
      mayRead: (key) => mayReadKey(this.whole.model, this.rights.may, key),
      holds: (object) => model.view.peek(object) !== undefined,
    };
  }
}
