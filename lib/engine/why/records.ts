import type { Operator } from '@/lib/discovery/inventory';
import { namesResource } from '@/lib/model/errors/streams';
import type { Model } from '@/lib/model/model';
import { logsOf } from '@/lib/model/pods/logs';
import type { Why } from '@/lib/report/why';
import { Kinds } from '@/lib/snapshot/kinds';
import { eventCount, eventTime, type Ref } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';

// What the cluster has on record about a resource.

const latestFirst = <T extends { at?: string }>(entries: T[]) => sortBy(entries, ({ at }) => -toMs(at) || 0);

export function conditionsOf({ status }: CustomResource): Why['conditions'] {
  return (status?.conditions ?? []).map(({ type, status: value, reason, message, lastTransitionTime: since }) => ({
    type,
    status: value,
    reason,
    message,
    since,
  }));
}

export function eventsOf({ view }: Model, chain: Ref[]) {
  const entries = chain.flatMap((object) =>
    view.eventsAbout(object).map((event) => ({
      object,
      reason: event.reason,
      message: event.message ?? '',
      count: eventCount(event),
      at: eventTime(event),
    })),
  );
  const { unread } = view.list(Kinds.Event);
  const namespace = chain[0]?.namespace;
  return { entries: latestFirst(entries), isUnread: Boolean(unread && view.list(Kinds.Event, namespace).unread) };
}

export function logLinesOf(model: Model, operator: Operator, resource: CustomResource) {
  const logs = logsOf(model, operator);
  const entries = logs.flatMap(({ pod, read }) =>
    (foundValue(read)?.signatures ?? [])
      .filter((signature) => namesResource(signature, resource))
      .map(({ message, count, last, resources }) => {
        const { namespace, name } = resource.metadata;
        const own = resources.find((each) => each.name === name || each.name === `${namespace}/${name}`);
        return { pod: pod.metadata.name, message, count: own?.count ?? count, at: last };
      }),
  );
  return { entries: latestFirst(entries), isUnread: logs.length === 0 || logs.some(({ read }) => isUnread(read)) };
}
