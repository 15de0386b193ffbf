import type { Backend, Registration } from '@/lib/discovery/backends';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { matches } from '@/lib/snapshot/selectors';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';

const POD_BINDINGS = ['pods/binding', 'pods/*', '*/*', '*/binding', 'bindings'];

/** Whether a hook that is down refuses to have a core object with these labels created beside a workload. */
function refuses(
  model: Model,
  { webhook, failsClosed }: Registration,
  workload: Workload,
  resources: string[],
  labels = {},
): boolean {
  if (!webhook || !failsClosed || webhook.matchConditions.length > 0) return false;
  const name = namespaceOf(workload);
  const namespaceLabels = {
    ...model.view.find(Kinds.Namespace, undefined, name)?.metadata.labels,
    'kubernetes.io/metadata.name': name,
  };
  return (
    matches(webhook.namespaceSelector, namespaceLabels) &&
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

/** Hooks that fail closed and match the creation or binding of the very pods that serve them. */
export function selfBlockingWebhooks(model: Model, { registrations, workloads }: Backend): Registration[] {
  return registrations.filter((registration) =>
    workloads.some(
      (workload) =>
        refuses(model, registration, workload, ['pods', '*', '*/*'], workload.spec.template.metadata.labels) ||
        refuses(model, registration, workload, POD_BINDINGS),
    ),
  );
}

interface Starvation {
  kind: Kind;
  link: Link;
  /** The fault of the server that lacks it. */
  lack: Draft;
  hooks: Registration[];
}

/** A ConfigMap or Secret that a backend's server lacks, and that its own hooks keep from being created. */
export function starvationOf(model: Model, { registrations, workloads }: Backend): Starvation | undefined {
  return workloads.flatMap((workload) =>
    [Kinds.ConfigMap, Kinds.Secret].flatMap((kind) => {
      const link = Link.supply(workload, kind);
      const hooks = registrations.filter((registration) =>
        refuses(model, registration, workload, [kind.plural, '*', '*/*']),
      );
      const lack = hooks.length > 0 && model.drafts.find(({ needs }) => needs?.includes(link));
      return lack ? [{ kind, link, lack, hooks }] : [];
    }),
  )[0];
}
