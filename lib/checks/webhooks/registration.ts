import type { Backend, Registration } from '@/lib/discovery/backends';
import { titleOf } from '@/lib/snapshot/objects';
import { groupBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Evidence, Fix } from '../finding';
import type { Model } from '../scene';
import { registeringObjects } from './inspection';

export function registrationEvidence(model: Model, { registrations, service, host }: Backend): Evidence {
  const [{ object, name, type, failsClosed }] = registrations;
  const target = service ? `Service ${service.namespace}/${service.name}, port ${service.port}` : host;
  return model.fact(
    object,
    `${name} calls ${target}${type === 'admission' ? `, with failurePolicy ${failsClosed ? 'Fail' : 'Ignore'}` : ''}.`,
  );
}

/** One patch for each configuration, setting the same fields on each of these hooks. */
export function patchWebhooks(model: Model, registrations: Registration[], fields: object): string[] {
  const hooks = registrations.filter(({ type }) => type === 'admission');
  return [...groupBy(hooks, ({ object }) => object)].map(([object, own]) =>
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

/** Takes a backend out of service. It never deletes a CRD, nor a configuration that also holds other backends' hooks. */
export function unregister(model: Model, backend: Backend): Fix {
  const { kubectl } = model;
  const commands = registeringObjects(backend).flatMap((object) => {
    const own = backend.registrations.filter((registration) => registration.object === object);
    if (object.kind === 'CustomResourceDefinition')
      return kubectl.merge(object, { spec: { conversion: { strategy: 'None', webhook: null } } });
    const isShared = 'webhooks' in object && (object.webhooks as unknown[]).length > own.length;
    return isShared ? patchWebhooks(model, own, { $patch: 'delete' }) : kubectl.on(object, 'delete');
  });
  const has = (type: Registration['type']) => backend.registrations.some((registration) => registration.type === type);
  const losses = [
    has('admission') && 'whatever its hooks validated or defaulted is then admitted as it is',
    has('conversion') && 'objects stored in another version are then served unconverted, which can lose fields',
    has('api') && 'its API disappears',
  ].filter(Boolean);
  return {
    summary: `remove ${listOf(registeringObjects(backend).map((object) => `${object.kind === 'CustomResourceDefinition' ? 'the conversion webhook from ' : ''}${titleOf(object)}`))}; ${losses.join(', and ')}.`,
    commands,
    edits: backend.registrations[0].object,
  };
}
