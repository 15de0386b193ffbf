import type { Backend, Caller } from '@/lib/discovery/backends';
import { titleOf } from '@/lib/snapshot/objects';
import { groupBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Evidence, Fix } from '../finding';
import type { Scene } from '../scene';
import { registrationsOf } from './inspection';

export function registrationEvidence(scene: Scene, { callers, service, host }: Backend): Evidence {
  const [{ object, name, type, failsClosed }] = callers;
  const target = service ? `Service ${service.namespace}/${service.name}, port ${service.port}` : host;
  return scene.fact(
    object,
    `${name} calls ${target}${type === 'admission' ? `, with failurePolicy ${failsClosed ? 'Fail' : 'Ignore'}` : ''}.`,
  );
}

/** One patch for each configuration, setting the same fields on each of these hooks. */
export function patchHooks(scene: Scene, callers: Caller[], fields: object): string[] {
  const hooks = callers.filter(({ type }) => type === 'admission');
  return [...groupBy(hooks, ({ object }) => object)].map(([object, own]) =>
    scene.kubectl.mergeByName(object, { webhooks: own.map(({ name }) => ({ name, ...fields })) }),
  );
}

/** Lays these fields over how each caller reaches its backend. Each of the three kinds keeps that somewhere else. */
export function patchClients(scene: Scene, callers: Caller[], clientConfig: object): string[] {
  const others = callers.flatMap(({ type, object }) => {
    if (type === 'admission') return [];
    return scene.kubectl.merge(object, {
      spec: type === 'api' ? clientConfig : { conversion: { webhook: { clientConfig } } },
    });
  });
  return [...patchHooks(scene, callers, { clientConfig }), ...others];
}

/** Takes a backend out of service. It never deletes a CRD, nor a configuration that also holds other backends' hooks. */
export function unregister(scene: Scene, backend: Backend): Fix {
  const { kubectl } = scene;
  const commands = registrationsOf(backend).flatMap((object) => {
    const own = backend.callers.filter((caller) => caller.object === object);
    if (object.kind === 'CustomResourceDefinition')
      return kubectl.merge(object, { spec: { conversion: { strategy: 'None', webhook: null } } });
    const isShared = 'webhooks' in object && (object.webhooks as unknown[]).length > own.length;
    return isShared ? patchHooks(scene, own, { $patch: 'delete' }) : kubectl.on(object, 'delete');
  });
  const has = (type: Caller['type']) => backend.callers.some((caller) => caller.type === type);
  const losses = [
    has('admission') && 'whatever its hooks validated or defaulted is then admitted as it is',
    has('conversion') && 'objects stored in another version are then served unconverted, which can lose fields',
    has('api') && 'its API disappears',
  ].filter(Boolean);
  return {
    summary: `remove ${listOf(registrationsOf(backend).map((object) => `${object.kind === 'CustomResourceDefinition' ? 'the conversion webhook from ' : ''}${titleOf(object)}`))}; ${losses.join(', and ')}.`,
    commands,
    edits: backend.callers[0].object,
  };
}
