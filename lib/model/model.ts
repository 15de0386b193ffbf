import type { Settings } from '@/lib/config/schema';
import type { Inventory, Operator } from '@/lib/discovery/inventory';
import type { LogDigest } from '@/lib/logs/digest';
import { LOG_SPAN_MS } from '@/lib/logs/span';
import { logProbe } from '@/lib/probes/log';
import { objectProbe } from '@/lib/probes/object';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import {
  describeCondition,
  eventCount,
  eventTime,
  namespaceOf,
  type Ref,
  statusesOf,
  titleOf,
} from '@/lib/snapshot/objects';
import type { Condition, KubeObject } from '@/lib/snapshot/schemas/common';
import type { KubeEvent, Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { Read, Unread } from '@/lib/snapshot/snapshot';
import { type Listing, View } from '@/lib/snapshot/view';
import { formatTime, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { Kubectl } from './kubectl';
import { EVENT_FRESH_MS, GRACES_OF_LOG } from './thresholds';

export interface Evidence {
  source: string;
  text: string;
  command?: string;
}

/** All that a rule may look at. It has no clock and no I/O, and holds facts, never findings. */
export class Model {
  readonly now: number;
  readonly kubectl: Kubectl;
  /** What `once` has computed. In a WeakMap, the garbage collector would trace all of it while the event loop waits. */
  readonly computed = new Map<unknown, Map<unknown, unknown>>();

  constructor(
    readonly view: View,
    readonly inventory: Inventory,
    readonly settings: Settings,
  ) {
    this.now = view.now;
    this.kubectl = new Kubectl(view.snapshot.cluster.context);
  }

  /** Milliseconds since then; NaN if it is not known. */
  age(time: string | undefined): number {
    return this.now - toMs(time);
  }

  /** A dump takes minutes to collect, and a state that it shows may have been read at the very end. */
  hasSettled(since: string | undefined, graceMs = this.settings.graceMs): boolean {
    const end = Math.max(this.now, toMs(this.view.snapshot.capturedUntil) || 0);
    return graceMs === 0 || end - toMs(since) >= graceMs;
  }

  *workloads(): Generator<{ operator: Operator; workload: Workload; pods: Pod[] }> {
    for (const operator of this.inventory.operators) {
      for (const workload of operator.workloads) yield { operator, workload, pods: this.podsOf(workload) };
    }
  }

  listPods(workload: Workload): Listing<Pod> {
    return listPods(this, workload);
  }

  podsOf(workload: Workload): Pod[] {
    return this.listPods(workload).items;
  }

  operatorOf(workload: KubeObject | undefined): Operator | undefined {
    return workload && operatorsByWorkload(this).get(workload);
  }

  /**
   * For saying that an object does not exist. A proxy may leave items out of a list, so on a live cluster only a 404
   * to a GET gives `absent`. A dump has only its lists, and `isProven` is then false.
   */
  lookUp<T extends KubeObject>(
    kind: Kind<T>,
    namespace: string | undefined,
    name: string,
  ): Read<T> & { isProven?: boolean } {
    const read = this.view.get(kind, namespace, name);
    if (read.state !== 'absent' || !name) return read;
    const { cluster, probes } = this.view.snapshot;
    // Secrets are only ever fetched with a GET.
    if (kind.id === Kinds.Secret.id) return { ...read, isProven: cluster.source === 'live' };
    const probe = objectProbe({ kind, namespace: kind.namespaced ? namespace : undefined, name });
    if (cluster.source !== 'live' && !probes[probe.key]) return read;
    const answer = this.view.probe(probe);
    if (answer.state === 'found') return { state: 'failed', detail: 'it exists, and lists leave it out' };
    return answer.state === 'absent' ? { state: 'absent', isProven: true } : answer;
  }

  log(pod: Pod, container: string, previous = false): Read<LogDigest> {
    const status = statusesOf(pod).find(({ name }) => name === container);
    const series = `${pod.metadata.uid} ${status?.restartCount} ${Object.values(status?.state ?? {}).map(Boolean)}`;
    const spanMs = Math.max(LOG_SPAN_MS, (GRACES_OF_LOG + 1) * this.settings.graceMs);
    const target = { namespace: namespaceOf(pod), pod: pod.metadata.name, container, previous };
    const inputs = `${series} ${status?.ready}`;
    // Only the log of a running container is followed.
    const node = status?.state.running && !previous ? pod.spec.nodeName : undefined;
    return this.view.probe(logProbe({ ...target, node, spanMs, inputs, series, suspect: !status?.ready }));
  }

  recentEvents(object: KubeObject, reason?: RegExp): KubeEvent[] {
    return this.view.eventsAbout(object).filter((event) => this.isFresh(event) && (reason?.test(event.reason) ?? true));
  }

  get lacksEvents(): boolean {
    return this.view.list(Kinds.Event).unread !== undefined;
  }

  isFresh(event: KubeEvent): boolean {
    return !(this.age(eventTime(event)) > EVENT_FRESH_MS);
  }

  /** Evidence that is a field of an object. */
  fact(object: KubeObject | Ref, text: string): Evidence {
    // A Secret's YAML would put its values on the screen.
    const command = object.kind === Kinds.Secret.kind ? this.kubectl.on(object, 'describe') : this.kubectl.show(object);
    return { source: titleOf(object), text, command };
  }

  condition(object: KubeObject, condition: Condition): Evidence {
    return this.fact(object, describeCondition(condition));
  }

  event(event: KubeEvent): Evidence {
    const { involvedObject: subject, reason, message } = event;
    return {
      source: `Event on ${titleOf(subject)}`,
      text: `${reason}: ${message} (${count(eventCount(event), 'time')}, last at ${formatTime(eventTime(event))})`,
      command: this.kubectl.run(
        namespaceOf(event),
        'get',
        'events',
        `--field-selector=involvedObject.name=${subject.name}`,
      ),
    };
  }
}

/** Computes a fact once for each model and subject, however many rules ask. */
export function once<T, S = void>(compute: (model: Model, subject: S) => T): (model: Model, subject: S) => T {
  return (model, subject) => {
    if (!model.computed.has(compute)) model.computed.set(compute, new Map());
    const memo = model.computed.get(compute) as Map<S, T>;
    if (!memo.has(subject)) memo.set(subject, compute(model, subject));
    return memo.get(subject) as T;
  };
}

/** Reads what has been fetched already. What is asked of this view is never fetched, and is no gap. */
export const atHand = once((model) => new View(model.view.snapshot));

const listPods = once((model, workload: Workload) => model.inventory.workloads.podsOf(workload));

const operatorsByWorkload = once(
  ({ inventory }) =>
    new Map<KubeObject, Operator>(
      inventory.operators.flatMap((operator) => operator.workloads.map((each) => [each, operator])),
    ),
);

/** Why something could not be read, to end a sentence with. */
export function whyUnread({ state, detail }: Unread, permission: string): string {
  if (state === 'forbidden') return `not permitted (needs ${permission})`;
  return state === 'failed' ? `the read failed (${detail})` : (detail ?? 'not collected');
}
