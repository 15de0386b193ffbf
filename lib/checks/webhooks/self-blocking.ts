import type { Backend, Caller } from '@/lib/discovery/backends';
import { type Kind, Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { matches } from '@/lib/snapshot/selectors';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';

const POD_BINDINGS = ['pods/binding', 'pods/*', '*/*', '*/binding', 'bindings'];

/** Whether a hook that is down refuses to have a core object with these labels created beside a workload. */
function refuses(
  scene: Scene,
  { hook, failsClosed }: Caller,
  workload: Workload,
  resources: string[],
  labels = {},
): boolean {
  if (!hook || !failsClosed || hook.matchConditions.length > 0) return false;
  const name = namespaceOf(workload);
  const namespaceLabels = {
    ...scene.view.find(Kinds.Namespace, undefined, name)?.metadata.labels,
    'kubernetes.io/metadata.name': name,
  };
  return (
    matches(hook.namespaceSelector, namespaceLabels) &&
    matches(hook.objectSelector, labels) &&
    hook.rules.some(
      (rule) =>
        rule.scope !== 'Cluster' &&
        rule.apiGroups.some((group) => group === '' || group === '*') &&
        rule.operations.some((operation) => operation === 'CREATE' || operation === '*') &&
        rule.resources.some((resource) => resources.includes(resource)),
    )
  );
}

/** Hooks that fail closed and match the creation or binding of the very pods that serve them. */
export function selfBlockingHooks(scene: Scene, { callers, workloads }: Backend): Caller[] {
  return callers.filter((caller) =>
    workloads.some(
      (workload) =>
        refuses(scene, caller, workload, ['pods', '*', '*/*'], workload.spec.template.metadata.labels) ||
        refuses(scene, caller, workload, POD_BINDINGS),
    ),
  );
}

interface Starvation {
  kind: Kind;
  link: Link;
  /** The fault of the server that lacks it. */
  lack: Draft;
  hooks: Caller[];
}

/** A ConfigMap or Secret that a backend's server lacks, and that its own hooks keep from being created. */
export function starvationOf(scene: Scene, { callers, workloads }: Backend): Starvation | undefined {
  return workloads.flatMap((workload) =>
    [Kinds.ConfigMap, Kinds.Secret].flatMap((kind) => {
      const link = Link.supply(workload, kind);
      const hooks = callers.filter((caller) => refuses(scene, caller, workload, [kind.plural, '*', '*/*']));
      const lack = hooks.length > 0 && scene.drafts.find(({ needs }) => needs?.includes(link));
      return lack ? [{ kind, link, lack, hooks }] : [];
    }),
  )[0];
}
