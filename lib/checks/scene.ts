import type { Settings } from '@/lib/config/schema';
import type { Inventory, Operator } from '@/lib/discovery/inventory';
import type { LogDigest } from '@/lib/logs/digest';
import { Kinds } from '@/lib/snapshot/kinds';
import { describeCondition, eventCount, eventTime, namespaceOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import type { Condition, KubeObject } from '@/lib/snapshot/schemas/common';
import type { KubeEvent, Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import type { Read, Unread } from '@/lib/snapshot/snapshot';
import type { View } from '@/lib/snapshot/view';
import { formatTime, MINUTE, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Draft, Evidence } from './finding';
import { Kubectl } from './kubectl';
import type { Link } from './links';

/** Controllers back off for up to 17 minutes, so a fault that goes on has an event younger than this. */
const EVENT_FRESH_MS = 20 * MINUTE;

/** All that a check may look at. It has no clock and no I/O: the same snapshot always gives the same findings. */
export class Model {
  readonly now: number;
  readonly kubectl: Kubectl;
  /** What the checks that ran before have found. */
  readonly drafts: Draft[] = [];
  private readonly broken = new Set<Link>();
  private readonly memos = new Map<unknown, Map<unknown, unknown>>();

  constructor(
    readonly view: View,
    readonly inventory: Inventory,
    readonly settings: Settings,
  ) {
    this.now = view.now;
    this.kubectl = new Kubectl(view.snapshot.cluster.context);
  }

  record(draft: Draft): void {
    this.drafts.push(draft);
    for (const link of draft.breaks ?? []) this.broken.add(link);
  }

  /** Whether an earlier check has found this broken. */
  isBroken(link: Link): boolean {
    return this.broken.has(link);
  }

  /** Computes once for each subject what several checks need. */
  shared<S, T>(compute: (model: Model, subject: S) => T, subject: S): T {
    const memo = this.memos.get(compute) ?? new Map();
    this.memos.set(compute, memo);
    if (!memo.has(subject)) memo.set(subject, compute(this, subject));
    return memo.get(subject) as T;
  }

  /** Milliseconds since then; NaN if it is not known. */
  age(time: string | undefined): number {
    return this.now - toMs(time);
  }

  /** A dump takes minutes to collect, and a state that it shows may have been read at the very end. */
  hasSettled(since: string | undefined): boolean {
    const end = Math.max(this.now, toMs(this.view.snapshot.capturedUntil) || 0);
    return this.settings.graceMs === 0 || end - toMs(since) >= this.settings.graceMs;
  }

  *workloads(): Generator<{ operator: Operator; workload: Workload; pods: Pod[] }> {
    for (const operator of this.inventory.operators) {
      for (const workload of operator.workloads) yield { operator, workload, pods: this.podsOf(workload) };
    }
  }

  podsOf(workload: Workload): Pod[] {
    return this.shared(listPods, workload).items;
  }

  operatorOf(workload: Workload | undefined): Operator | undefined {
    return workload && this.inventory.operators.find(({ workloads }) => workloads.includes(workload));
  }

  log(pod: Pod, container: string, previous = false): Read<LogDigest> {
    const status = statusesOf(pod).find(({ name }) => name === container);
    const inputs = `${pod.metadata.uid} ${status?.restartCount} ${Object.values(status?.state ?? {}).map(Boolean)} ${status?.ready}`;
    return this.view.probe({
      type: 'log',
      namespace: namespaceOf(pod),
      pod: pod.metadata.name,
      container,
      previous,
      inputs,
      suspect: !status?.ready,
    });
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
  fact(object: KubeObject, text: string): Evidence {
    return { source: titleOf(object), text, command: this.kubectl.show(object) };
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

export function listPods(model: Model, workload: Workload) {
  return model.inventory.workloads.podsOf(workload);
}

/** Why something could not be read, to end a sentence with. */
export function whyUnread({ state, detail }: Unread, permission: string): string {
  if (state === 'forbidden') return `not permitted (needs ${permission})`;
  return state === 'failed' ? `the read failed (${detail})` : (detail ?? 'not collected');
}
