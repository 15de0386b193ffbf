import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/engine/diagnose';
import type { Model } from '@/lib/model/model';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { eventCount, eventTime, keyOf, type Ref, titleOf } from '@/lib/snapshot/objects';
import { groupBy, sortBy, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import type { PageQuery } from './moment';
import { type RelatedObject, relatedObjectsOf } from './related-objects';

const MAX_OF_A_KIND = 40;
const MAX_EVENTS = 200;

const refTo = ({ kind, namespace, name }: RelatedObject): Ref => ({ kind: kind.kind, namespace, name });

/** What the route that proxies the Kubernetes API serves of an operator. Of a kind with many, it lists those at fault and the one that the URL names. */
export function objectsTab({ model, report }: Diagnosis, operator: Operator, query: PageQuery = {}) {
  const atFault = new Set(report.findings.map(({ object }) => keyOf(object)));
  const entries = relatedObjectsOf(model, operator).map((related) => {
    const ref = refTo(related);
    return { ...ref, key: keyOf(ref), path: apiPath(related.kind, ref.namespace, ref.name) };
  });
  const byKind = groupBy(
    uniqueBy(entries, ({ key }) => key),
    ({ kind }) => kind,
  );
  return {
    kinds: [...byKind].map(([kind, ofKind]) => {
      const objects = sortBy(ofKind, ({ key }) => !atFault.has(key)).filter(
        ({ key }, index) => index < MAX_OF_A_KIND || key === query.object,
      );
      return {
        kind,
        objects,
        omitted: ofKind.length - objects.length,
        isCustom: operator.crds.some(({ spec }) => spec.names.kind === kind),
      };
    }),
  };
}

export function eventsTab(model: Model, operator: Operator) {
  const subjects = [...relatedObjectsOf(model, operator).map(refTo), { kind: 'Namespace', name: operator.namespace }];
  const events = uniqueBy(
    subjects.flatMap((subject) => model.view.eventsAbout(subject)),
    keyOf,
  );
  return {
    unread: model.view.list(Kinds.Event).unread,
    events: sortBy(events, (event) => -toMs(eventTime(event)) || 0)
      .slice(0, MAX_EVENTS)
      .map((event) => ({
        key: keyOf(event),
        at: eventTime(event),
        count: eventCount(event),
        reason: event.reason,
        about: titleOf(event.involvedObject),
        message: event.message,
      })),
  };
}
