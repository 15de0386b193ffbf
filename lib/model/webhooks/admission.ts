import type { Backend, Registration } from '@/lib/discovery/backends';
import { namespaceOf, type Ref } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { matches } from '@/lib/snapshot/selectors';
import type { Model } from '../model';
import { namespaceLabelsOf } from '../pods/network-policies';

const POD_BINDINGS = ['pods/binding', 'pods/*', '*/*', '*/binding', 'bindings'];

/** Whether a webhook that is down refuses to have a core object with these labels created in a namespace. */
function refuses(
  model: Model,
  { webhook, failsClosed }: Registration,
  namespace: string,
  resources: string[],
  labels = {},
): boolean {
  if (!webhook || !failsClosed || webhook.matchConditions.length > 0) return false;
  return (
    matches(webhook.namespaceSelector, namespaceLabelsOf(model, namespace)) &&
    matches(webhook.objectSelector, labels) &&
    webhook.rules.some(
      (rule) =>
        rule.scope !== 'Cluster' &&
        rule.apiGroups.some((group) => group === '' || group === '*') &&
        rule.operations.some((operation) => operation === 'CREATE' || operation === '*') &&
        rule.resources.some((resource) => resources.includes(resource)),
    )
  );
}

/** Webhooks that fail closed and match the creation or binding of the very pods that serve them. */
export function selfBlockingWebhooks(model: Model, { registrations, workloads }: Backend): Registration[] {
  return registrations.filter((registration) =>
    workloads.some(
      (workload) =>
        refuses(
          model,
          registration,
          namespaceOf(workload),
          ['pods', '*', '*/*'],
          workload.spec.template.metadata.labels,
        ) || refuses(model, registration, namespaceOf(workload), POD_BINDINGS),
    ),
  );
}

/** A backend's webhooks that would refuse the creation of a ConfigMap or Secret beside its own pods. */
export function blocksOwnConfig(
  model: Model,
  { registrations, workloads }: Backend,
  { kind, namespace }: Ref,
): Registration[] {
  if (!namespace || !workloads.some((workload) => namespaceOf(workload) === namespace)) return [];
  return registrations.filter((registration) =>
    refuses(model, registration, namespace, [`${kind.toLowerCase()}s`, '*', '*/*']),
  );
}

/** Tells the resources of a kind whose updates are refused while this backend is down. */
export function refusesChangesTo(
  model: Model,
  { registrations }: Backend,
  { spec }: Crd,
): (resource: KubeObject) => boolean {
  const has = (values: string[], ...wanted: string[]) => ['*', ...wanted].some((each) => values.includes(each));
  const webhooks = registrations
    .flatMap(({ webhook, failsClosed }) =>
      webhook && failsClosed && webhook.matchConditions.length === 0 ? webhook : [],
    )
    .filter(({ rules }) =>
      rules.some(
        ({ apiGroups, operations, resources, scope = '*' }) =>
          has([scope], spec.scope ?? '') &&
          has(apiGroups, spec.group) &&
          has(operations, 'UPDATE') &&
          has(resources, spec.names.plural, '*/*'),
      ),
    );
  return ({ metadata: { namespace, labels } }) =>
    webhooks.some(
      ({ namespaceSelector, objectSelector }) =>
        matches(objectSelector, labels) &&
        (!namespace || matches(namespaceSelector, namespaceLabelsOf(model, namespace))),
    );
}
