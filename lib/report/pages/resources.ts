import { resourcesOf } from '@/lib/checks/reconcile/resources';
import { type Judged, judgeResources } from '@/lib/checks/reconcile/states';
import type { Scene } from '@/lib/checks/scene';
import type { Operator } from '@/lib/discovery/inventory';
import { keyOf, refOf } from '@/lib/snapshot/objects';
import { sortBy } from '@/lib/text/collections';

const MAX_ROWS = 200;

/** An operator's custom resources, those in trouble first. */
function judgedResources(scene: Scene, operator: Operator): Judged[] {
  return sortBy(
    scene.shared(resourcesOf, operator).flatMap((listing) => scene.shared(judgeResources, listing)),
    ({ state }) => state === 'ok',
    ({ state }) => state === 'paused',
  );
}

export function resourcesTab(scene: Scene, operator: Operator) {
  const judged = judgedResources(scene, operator);
  const { namespaces, source } = operator.scope;
  return {
    scope: { namespaces, source },
    kinds: scene.shared(resourcesOf, operator).map(({ crd, items, unread }) => ({
      name: crd.metadata.name,
      kind: crd.spec.names.kind,
      count: items.length,
      unread,
    })),
    total: judged.length,
    rows: judged.slice(0, MAX_ROWS).map(({ resource, state, detail, since }) => ({
      ...refOf(resource),
      key: keyOf(resource),
      state,
      detail,
      since,
    })),
  };
}
