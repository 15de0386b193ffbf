import type { Backend, Registration } from '@/lib/discovery/backends';
import type { Model } from '@/lib/model/model';
import { registeringObjects } from '@/lib/model/webhooks/inspection';
import { Kinds } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { groupBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Fix } from './fix';

/** One patch for each configuration, setting the same fields on each of these webhooks. */
export function patchWebhooks(model: Model, registrations: Registration[], fields: object): string[] {
  const webhooks = registrations.filter(({ type }) => type === 'admission');
  return [...groupBy(webhooks, ({ object }) => object)].map(([object, own]) =>
    model.kubectl.mergeByName(object, { webhooks: own.map(({ name }) => ({ name, ...fields })) }),
  );
}

/** Lays these fields over how each caller reaches its backend. Each of the three kinds keeps that somewhere else. */
export function patchClients(model: Model, registrations: Registration[], clientConfig: object): string[] {
  const others = registrations.flatMap(({ type, object }) => {
    if (type === 'admission') return [];
    return model.kubectl.merge(object, {
      spec: type === 'api' ? clientConfig : { conversion: { webhook: { clientConfig } } },
    });
  });
  return [...patchWebhooks(model, registrations, { clientConfig }), ...others];
}

/**
 * Takes a backend out of service. It never deletes a CRD, nor a configuration that also holds other backends' webhooks.
 * `summary` starts in lower case, to end a sentence that says when to do it.
 */
export function unregister(model: Model, backend: Backend): Required<Fix> {
  const { kubectl } = model;
  const objects = registeringObjects(backend);
  const ownIn = (object: KubeObject) => backend.registrations.filter((registration) => registration.object === object);
  const isShared = (object: KubeObject) =>
    'webhooks' in object && (object.webhooks as unknown[]).length > ownIn(object).length;
  const destructive = objects.flatMap((object) => {
    if (object.kind === Kinds.Crd.kind)
      return kubectl.merge(object, { spec: { conversion: { strategy: 'None', webhook: null } } });
    return isShared(object) ? patchWebhooks(model, ownIn(object), { $patch: 'delete' }) : kubectl.on(object, 'delete');
  });
  const has = (type: Registration['type']) => backend.registrations.some((registration) => registration.type === type);
  const losses = [
    has('admission') && 'whatever its webhooks validated or defaulted is then admitted as it is',
    has('conversion') &&
      'objects stored in another version are then served unconverted, which can lose fields, so back them up first',
    has('api') && 'its API disappears',
  ].filter(Boolean);
  const partOf = (object: KubeObject) =>
    object.kind === Kinds.Crd.kind
      ? 'the conversion webhook from '
      : isShared(object)
        ? `${listOf(ownIn(object).map(({ name }) => name))} from `
        : '';
  const what = listOf(objects.map((object) => `${partOf(object)}${titleOf(object)}`));
  return {
    summary: `remove ${what}; ${losses.join(', and ')}.`,
    // What is printed is the copy from which it can be put back.
    commands: objects.slice(0, 3).map((object) => kubectl.show(object)),
    destructive,
    edits: backend.registrations[0].object,
  };
}
