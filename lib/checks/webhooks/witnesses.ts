import type { Backend, Registration } from '@/lib/discovery/backends';
import { meaningOf } from '@/lib/logs/meanings';
import { Kinds } from '@/lib/snapshot/kinds';
import { eventCount, eventTime } from '@/lib/snapshot/objects';
import type { Condition, KubeObject } from '@/lib/snapshot/schemas/common';
import { foundValue } from '@/lib/snapshot/snapshot';
import { groupBy, memoizedFilter, sortBy, sum, unique, uniqueBy } from '@/lib/text/collections';
import { formatTime, MINUTE, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { allComplaints, backendsNamedBy, logEvidence } from '../complaints';
import type { Evidence } from '../finding';
import { resourcesOfAll } from '../reconcile/resources';
import type { Model } from '../scene';

/** Somebody who saw a call to a backend fail. */
export interface FailedCall {
  /** The API server's own words for why. Empty for a counter. */
  cause: string;
  /** The hooks, conversions or APIs that it names. */
  registrations?: Registration[];
  times: number;
  /** It crashes on this error. */
  killed?: boolean;
  first?: string;
  last?: string;
  evidence: Evidence;
}

type Report = Omit<FailedCall, 'cause' | 'evidence'> & { text: string; evidence(): Evidence };

const COUNTER_WINDOW_MS = 5 * MINUTE;

const MAY_NAME_BACKEND = /webhook|API|GroupVersion|resource|request/;

const mayTestify = memoizedFilter(({ status }: KubeObject & { status?: { conditions: Condition[] } }) =>
  status?.conditions.some(({ message = '' }) => MAY_NAME_BACKEND.test(message)),
);

function* reports(model: Model): Generator<Report> {
  for (const complaint of allComplaints(model)) {
    const { message, count: times, first, last } = complaint.signature;
    yield {
      text: message,
      times,
      first,
      last,
      killed: complaint.killed,
      evidence: () => logEvidence(model, complaint),
    };
  }
  for (const event of model.view.list(Kinds.Event).items) {
    if (!model.isFresh(event)) continue;
    yield {
      text: event.message ?? '',
      times: eventCount(event),
      first: event.firstTimestamp,
      last: eventTime(event),
      evidence: () => model.event(event),
    };
  }
  const resources = model.shared(resourcesOfAll, undefined).map(({ items }) => items);
  for (const object of [model.view.list(Kinds.Namespace).items, model.inventory.workloads.all, ...resources].flatMap(
    (items) => mayTestify(items),
  )) {
    for (const condition of object.status?.conditions ?? []) {
      const at = condition.lastTransitionTime;
      yield {
        text: condition.message ?? '',
        times: 1,
        first: at,
        last: at,
        evidence: () => model.condition(object, condition),
      };
    }
  }
}

function resolutionError(model: Model): Map<Backend, { call: FailedCall }[]> {
  const named = [...reports(model)].flatMap(({ text, evidence, ...when }) => {
    const meaning = MAY_NAME_BACKEND.test(text) ? meaningOf(text) : undefined;
    const cause = meaning?.type === 'webhook' ? meaning.cause : text;
    return backendsNamedBy(model, meaning).map(({ backend, registrations }) => ({
      backend,
      call: { ...when, cause, registrations, evidence: evidence() },
    }));
  });
  return groupBy(named, ({ backend }) => backend);
}

function countersOf(model: Model, { registrations }: Backend) {
  const hooks = unique(registrations.filter(({ type }) => type === 'admission').map(({ name }) => name));
  return { hooks, samples: hooks.length > 0 ? (foundValue(model.view.probe({ type: 'counters' })) ?? []) : [] };
}

/** Failed calls that the API servers have counted since they started, with none seen to pass since. They have no time. */
export function unrecoveredFailures(model: Model, backend: Backend): number {
  const { hooks, samples } = countersOf(model, backend);
  const latest = uniqueBy(samples.toReversed(), ({ instance }) => instance);
  return sum(
    latest.flatMap(({ failures, recovered }) =>
      hooks.map((name) => (recovered?.includes(name) ? 0 : (failures[name] ?? 0))),
    ),
  );
}

/** The API servers have counted failures, and each has since seen a call pass. */
export function hasRecovered(model: Model, backend: Backend): boolean {
  const { hooks, samples } = countersOf(model, backend);
  const hasFailed = samples.some(({ failures }) => hooks.some((name) => failures[name]));
  return hasFailed && unrecoveredFailures(model, backend) === 0;
}

/** Growth of the API server's own counts of failed calls: the only sign of a broken hook that fails open. */
function counted(model: Model, backend: Backend): FailedCall[] {
  const { hooks, samples } = countersOf(model, backend);
  const recent = samples.filter(({ at }) => model.age(at) < COUNTER_WINDOW_MS);
  return [...groupBy(recent, ({ instance }) => instance).values()].flatMap((ofInstance) => {
    const totals = ofInstance.map(({ failures }) => sum(hooks.map((name) => failures[name] ?? 0)));
    const times = (totals.at(-1) ?? 0) - (totals[0] ?? 0);
    const [first, last] = [ofInstance[0].at, ofInstance[totals.indexOf(totals.at(-1) ?? 0)]?.at];
    const evidence = {
      source: "The API server's counters",
      text: `${count(times, 'more call')} failed between ${formatTime(first)} and ${formatTime(last)}.`,
      command: `${model.kubectl.run(undefined, 'get', '--raw', '/metrics')} | grep -E 'webhook_(rejection|fail_open)_count'`,
    };
    return times > 0 ? [{ cause: '', times, first, last, evidence }] : [];
  });
}

/** Latest first. */
export function failedCallsTo(model: Model, backend: Backend): FailedCall[] {
  const spoken = model.shared(resolutionError, undefined).get(backend) ?? [];
  return sortBy(
    [...spoken.map(({ call }) => call), ...counted(model, backend)],
    ({ cause }) => !cause,
    ({ last }) => -toMs(last) || 0,
  );
}
