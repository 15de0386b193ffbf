import type { Backend } from '@/lib/discovery/backends';
import { countersProbe } from '@/lib/probes/counters';
import { foundValue, isOneShot } from '@/lib/snapshot/snapshot';
import { groupBy, sum, unique, uniqueBy } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Model } from '../model';
import { COUNTER_WINDOW_MS } from '../thresholds';
import type { FailedCall } from './failed-calls';

/** The API server counts failed calls of admission webhooks only. */
export function countedWebhooks({ registrations }: Backend): string[] {
  return unique(registrations.filter(({ type }) => type === 'admission').map(({ name }) => name));
}

function countersOf(model: Model, backend: Backend) {
  const webhooks = countedWebhooks(backend);
  return { webhooks, samples: webhooks.length > 0 ? (foundValue(model.view.probe(countersProbe({}))) ?? []) : [] };
}

/** Failed calls that the API servers have counted since they started, with none seen to pass since. They have no time. */
export function unrecoveredFailures(model: Model, backend: Backend): number {
  const { webhooks, samples } = countersOf(model, backend);
  const latest = uniqueBy(samples.toReversed(), ({ instance }) => instance);
  return sum(
    latest.flatMap(({ failures, recovered }) =>
      webhooks.map((name) => (recovered?.includes(name) ? 0 : (failures[name] ?? 0))),
    ),
  );
}

/** The API servers have counted failures, and each has since seen a call pass. */
export function hasRecovered(model: Model, backend: Backend): boolean {
  const { webhooks, samples } = countersOf(model, backend);
  const hasFailed = samples.some(({ failures }) => webhooks.some((name) => failures[name]));
  return hasFailed && unrecoveredFailures(model, backend) === 0;
}

/** Growth of the API server's own counts of failed calls: the only sign of a broken webhook that fails open. */
export function countedFailures(model: Model, backend: Backend): FailedCall[] {
  // Growth takes two samples, and each one costs the API server more than any list does.
  if (isOneShot(model.view.snapshot)) return [];
  const { webhooks, samples } = countersOf(model, backend);
  const recent = samples.filter(({ at }) => model.age(at) < COUNTER_WINDOW_MS);
  return [...groupBy(recent, ({ instance }) => instance).values()].flatMap((ofInstance) => {
    const totals = ofInstance.map(({ failures }) => sum(webhooks.map((name) => failures[name] ?? 0)));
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
