import { EventEmitter, once } from 'node:events';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { ApiClient } from '@/lib/cluster/client';
import { type Identity, identify, requireNamespaces } from '@/lib/cluster/identity';
import type { Target } from '@/lib/cluster/kubeconfig';
import { ClusterReader } from '@/lib/cluster/reader';
import type { Settings } from '@/lib/config/schema';
import { type Diagnosis, diagnoseInSteps } from '@/lib/engine/diagnose';
import { longestGapMs } from '@/lib/engine/flapping';
import { ANY_PREFLIGHT, type Question } from '@/lib/engine/questions';
import { storedIn } from '@/lib/model/certificates/stored';
import type { Preflight } from '@/lib/report/preflight';
import type { NoAnswer, Why } from '@/lib/report/why';
import { isCustom, type Kind, Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import type { Secret } from '@/lib/snapshot/schemas/secrets';
import type { ClusterInfo } from '@/lib/snapshot/snapshot';
import { SECOND, toMs } from '@/lib/text/time';
import { idOf } from './cluster-ids';
import { kindsInUse } from './kinds-in-use';
import { Observer } from './observer';
import { recurrencesAfter } from './recurrences';
import { RoutineUpdates } from './routine';
import type { SourceOptions } from './source';

/** Read before anything is evaluated: without these, discovery would ask by name for what they are about to bring. */
const FIRST_RING: Kind[] = [
  Kinds.Crd,
  ...WORKLOAD_KINDS,
  Kinds.ClusterRole,
  Kinds.ClusterRoleBinding,
  Kinds.Role,
  Kinds.RoleBinding,
  Kinds.ValidatingWebhooks,
  Kinds.MutatingWebhooks,
  Kinds.ApiService,
  Kinds.Lease,
  Kinds.Namespace,
  Kinds.Event,
];

const LONGEST_HOLD_MS = 4;
/** Going through a thousand requests at each of their answers would be quadratic. */
const BETWEEN_LOOKS_MS = 15;
/** A page gives up on its request after 15 seconds. */
const LONGEST_ANSWER_MS = 10 * SECOND;

/** For `--now`: time starts at the given moment and runs on, so that a lock can still be seen to change. */
class ShiftedClient extends ApiClient {
  private readonly shift: number;

  constructor(target: Target, start: string) {
    super(target);
    this.shift = toMs(start) - Date.now();
  }

  override now(): number {
    return Date.now() + this.shift;
  }
}

export interface Connection {
  client: ApiClient;
  cluster: ClusterInfo;
  identity: Identity;
  probes?: boolean;
}

export function nameOf({ context, cluster }: Target, { clusterName }: SourceOptions): string {
  return clusterName ?? context ?? cluster.name;
}

export async function connect(target: Target, options: SourceOptions = {}): Promise<Connection> {
  const { now, namespaces = [], probes } = options;
  const client = now ? new ShiftedClient(target, now) : new ApiClient(target);
  try {
    const identity = await identify(client, namespaces[0] ?? options.asked?.namespace);
    await requireNamespaces(client, namespaces);
    const name = nameOf(target, options);
    return { client, identity, probes, cluster: { id: idOf(identity), name, source: 'live', context: target.context } };
  } catch (error) {
    client.dropConnections();
    throw error;
  }
}

/** Where a probe that passes may hide the start or the end of a problem. A problem within its grace counts too. */
function troubledNamespaces({ explanation: { problems, settling } }: Diagnosis): (string | undefined)[] {
  return [...problems, ...settling]
    .filter(({ rule, severity }) => severity !== 'info' && ['webhooks', 'certificates'].includes(rule.signal))
    .flatMap(({ object, operator }) => [object.namespace, operator?.namespace]);
}

/** Lets the event loop turn whenever it has been held for a while. */
async function finishGently<T>(steps: Generator<void, T>): Promise<T> {
  for (let restedAt = 0; ; ) {
    if (performance.now() - restedAt > LONGEST_HOLD_MS) {
      await setImmediate();
      restedAt = performance.now();
    }
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Evaluates what has been read of a live cluster, and goes on to read whatever that evaluation asked for. */
export class Session extends EventEmitter<{ change: [] }> {
  readonly reader: ClusterReader;
  /** Whether the last evaluation had an answer to everything that it asked. */
  isWhole = false;
  readonly observer: Observer;
  private readonly routine = new RoutineUpdates();
  private readonly troubledAt = new Map<string | undefined, number>();

  constructor(
    { client, cluster, probes }: Connection,
    public settings: Settings,
    options: { namespaces?: string[]; goesOn: boolean },
  ) {
    super();
    this.observer = new Observer(() => client.now(), options.goesOn);
    this.reader = new ClusterReader({
      client,
      cluster,
      probes,
      namespaces: options.namespaces,
      firstNamespace: settings.asked?.namespace,
      onObject: (kind, before, after) => {
        this.observer.see(kind, before, after);
        // Parsed as they arrive, so that one evaluation does not have to parse hundreds.
        if (kind.id === Kinds.Secret.id) storedIn(after as Secret);
      },
      isRoutine: (before, after) => this.routine.includes(before, after),
      onChange: () => this.emit('change'),
    });
    this.reader.request(FIRST_RING.map((kind) => ({ type: 'objects', kind })));
  }

  async evaluate({ withQuestions = false } = {}): Promise<Diagnosis> {
    const { reader, observer } = this;
    const wasAnswered = !reader.isPending();
    const snapshot = reader.snapshot({ withQuestions });
    observer.changeTracker?.compare(snapshot);
    const steps = diagnoseInSteps({ ...snapshot, observations: observer.observations() }, this.settings);
    const diagnosis = await finishGently(steps);
    if (observer.changeTracker) await finishGently(observer.changeTracker.track(diagnosis.model));
    await setImmediate();
    observer.time(diagnosis.explanation.untimed);
    const { operators, asOf, stale } = diagnosis.report;
    if (!stale) for (const operator of operators) observer.seeOperator(operator, asOf);
    const requests = [...diagnosis.model.view.requests.values()];
    const lackedSome = reader.request(requests, this.doubted(diagnosis));
    this.routine.follow(requests);
    reader.emptyKinds.markInUse(kindsInUse(diagnosis.model));
    this.isWhole = wasAnswered && !reader.isPending() && !lackedSome;
    observer.recurrences = recurrencesAfter(diagnosis, this.isWhole);
    observer.sightingLog?.note(diagnosis, this.isWhole);
    return diagnosis;
  }

  /** Has the probes in a namespace repeated as often as where something fails. */
  doubt(namespace: string): void {
    this.troubledAt.set(namespace, toMs(this.reader.snapshot().asOf));
  }

  /** For a recording: a diagnosis whose snapshot also holds what any preflight reads. */
  async evaluateForPreflights(patienceMs: number): Promise<Diagnosis> {
    await this.ask(ANY_PREFLIGHT, patienceMs);
    return this.evaluate({ withQuestions: true });
  }

  /** The namespaces that are troubled, or were so lately that a problem which flaps may be about to return. */
  private doubted(diagnosis: Diagnosis): Set<string | undefined> {
    const { now } = diagnosis.model;
    for (const [namespace, at] of this.troubledAt)
      if (now - at >= longestGapMs(this.settings)) this.troubledAt.delete(namespace);
    for (const namespace of troubledNamespaces(diagnosis)) this.troubledAt.set(namespace, now);
    return new Set(this.troubledAt.keys());
  }

  /** Resolves once every want has its answer, or the signal says to wait no longer. */
  async answered(signal: AbortSignal, isCounted?: (kind: Kind) => boolean): Promise<void> {
    while (this.reader.isPending(isCounted) && !signal.aborted) {
      await once(this, 'change', { signal }).catch(() => {});
      await sleep(BETWEEN_LOOKS_MS);
    }
  }

  /** The same, but custom resources, which seldom raise further questions, do not hold up the next round of requests. */
  roundAnswered(signal: AbortSignal): Promise<void> {
    const isBuiltIn = (kind: Kind) => !isCustom(kind);
    return this.answered(signal, this.reader.isPending(isBuiltIn) ? isBuiltIn : undefined);
  }

  /** Evaluates the cluster apart for one question, and reads what that asks for beside what `evaluate` does. */
  async ask<T extends Why | Preflight>(question: Question<T>, patienceMs = LONGEST_ANSWER_MS): Promise<T | NoAnswer> {
    const { reader, observer } = this;
    const deadline = AbortSignal.timeout(patienceMs);
    for (;;) {
      const wasAnswered = !reader.isPending();
      const snapshot = { ...reader.snapshot(), observations: observer.observations() };
      const { model, answer, crds } = await finishGently(question.evaluate(snapshot, this.settings));
      reader.requestAlso(question.key, [...model.view.requests.values()]);
      reader.emptyKinds.markInUse(crds.map(({ spec }) => spec.names.kind));
      if (snapshot.lost || (wasAnswered && !reader.isPending())) return answer;
      if (deadline.aborted) return 'error' in answer ? answer : { ...answer, loading: true };
      await this.answered(deadline);
    }
  }
}
