import { holdingsOf } from '@/lib/checks/certificates/holdings';
import type { Scene } from '@/lib/checks/scene';
import { inspections, registrationsOf } from '@/lib/checks/webhooks/inspection';
import type { Operator } from '@/lib/discovery/inventory';
import { apiPath, Kinds, KNOWN_KINDS, kindOfCrd } from '@/lib/snapshot/kinds';
import { eventCount, eventTime, keyOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present, sortBy, uniqueBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { olmObjectsOf } from './olm-chain';
import { judgedResources } from './resources';

export interface ObjectEntry extends Ref {
  key: string;
  /** Its API path, for the route that proxies the Kubernetes API. */
  path: string;
}

const MAX_PODS = 20;
const MAX_RESOURCES = 50;
const MAX_EVENTS = 200;

/** Everything that belongs to an operator, the controller first. */
function objectsOf(scene: Scene, operator: Operator): KubeObject[] {
  const objects = [
    ...operator.workloads,
    ...operator.workloads.flatMap((workload) => scene.podsOf(workload).slice(0, MAX_PODS)),
    ...operator.locks.map(({ object }) => object),
    ...inspections(scene, operator).flatMap(({ backend, service }) => [
      ...registrationsOf(backend),
      service && foundValue(service),
    ]),
    ...scene.shared(holdingsOf, operator).map(({ stored }) => stored?.secret),
    ...olmObjectsOf(scene, operator),
    ...judgedResources(scene, operator)
      .slice(0, MAX_RESOURCES)
      .map(({ resource }) => resource),
    ...operator.crds,
  ];
  return uniqueBy(objects.filter(present), keyOf);
}

export function objectsTab(scene: Scene, operator: Operator): ObjectEntry[] {
  const kinds = [...operator.crds.map(kindOfCrd), ...KNOWN_KINDS];
  return objectsOf(scene, operator).flatMap((object) => {
    const kind = ('tlsSecrets' in object ? kinds : KNOWN_KINDS).find((candidate) => candidate.kind === object.kind);
    const ref = refOf(object);
    return kind ? [{ ...ref, key: keyOf(ref), path: apiPath(kind, ref.namespace, ref.name) }] : [];
  });
}

export function eventsTab(scene: Scene, operator: Operator) {
  const subjects = [...objectsOf(scene, operator), { kind: 'Namespace', name: operator.namespace }];
  const events = uniqueBy(
    subjects.flatMap((subject) => scene.view.eventsAbout(subject)),
    keyOf,
  );
  return {
    unread: scene.view.list(Kinds.Event).unread,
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
