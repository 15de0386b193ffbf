import type { Operator } from '@/lib/discovery/inventory';
import { serviceAccountOf } from '@/lib/discovery/rbac';
import { OLM_SCOPE, RBAC_SCOPE } from '@/lib/discovery/scope';
import type { Model } from '@/lib/model/model';
import type { Exclusion } from '@/lib/model/resources/listings';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Fix } from './fix';

/** How to bring a resource and an operator's scope together. */
export function scopeFix(
  { kubectl, inventory: { rbac } }: Model,
  { scope, workloads, crds, namespace: home }: Operator,
  resource: CustomResource,
  exclusion: Exclusion,
): Fix {
  const { claim, setting, source, namespaces } = scope;
  const [controller = resource] = workloads;
  const { namespace } = resource.metadata;
  if (exclusion.reason === 'claim' && claim) {
    const alternative = claim.value
      ? `run the operator without ${claim.setting}`
      : `run the operator with ${claim.setting}${claim.isSwitch ? ' and the cluster-wide RBAC that this needs' : ''}`;
    return {
      summary: `${claim.value ? 'Set' : 'Drop'} the annotation, or ${alternative}.`,
      commands: [
        kubectl.on(
          resource,
          'annotate',
          ...(claim.value ? ['--overwrite', `${claim.annotation}=${claim.value}`] : [`${claim.annotation}-`]),
        ),
      ],
      edits: resource,
    };
  }
  if (exclusion.reason === 'selector') {
    return {
      summary: "Make the resource match, or widen the operator's setting.",
      commands: [kubectl.show(resource), kubectl.on(controller, 'edit')],
      edits: controller,
    };
  }
  if (source === OLM_SCOPE) {
    return {
      summary: `Add ${namespace} to the OperatorGroup's targetNamespaces, or create the resource in a namespace that is watched.`,
      commands: [kubectl.run(home, 'edit', 'operatorgroups')],
    };
  }
  if (source === RBAC_SCOPE) {
    return {
      summary: `Bind the operator's role in ${namespace} and have it watch there, or create the resource in a namespace that is watched.`,
      commands: [kubectl.run(home, 'get', 'rolebindings', '-o', 'wide')],
    };
  }
  const wider = [...(Array.isArray(namespaces) ? namespaces : []), namespace].join(',');
  // A watch that RBAC refuses keeps the cache from syncing, which would stop the work in every other namespace too.
  const mayWatch = workloads
    .slice(0, 1)
    .every((workload) =>
      crds.every(({ spec: { group, names } }) =>
        rbac.allows(serviceAccountOf(workload), { verb: 'list', group, resource: names.plural, namespace }),
      ),
    );
  const isVariable = mayWatch && setting && !setting.name.startsWith('--');
  return {
    summary: `Add ${namespace} to what the operator watches (${source}) and give it its RBAC there, or create the resource in a namespace that is watched.${isVariable ? ' Check first that it takes a list of namespaces, which not every operator does.' : ''}`,
    commands: [
      isVariable
        ? kubectl.on(controller, 'set env', '-c', setting.container.name, `${setting.name}=${wider}`)
        : kubectl.on(controller, 'edit'),
    ],
    edits: controller,
  };
}
