import type { Operator } from '@/lib/discovery/inventory';
import { OLM_SCOPE, RBAC_SCOPE } from '@/lib/discovery/scope';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Fix } from '../finding';
import type { Model } from '../scene';
import type { Exclusion } from './resources';

/** How to bring a resource and an operator's scope together. */
export function scopeFix(
  { kubectl }: Model,
  { scope, workloads, namespace: home }: Operator,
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
  const isVariable = setting && !setting.name.startsWith('--');
  return {
    summary: `Add ${namespace} to what the operator watches (${source}) and give it its RBAC there, or create the resource in a namespace that is watched.`,
    commands: [
      isVariable
        ? kubectl.on(controller, 'set env', '-c', setting.container.name, `${setting.name}=${wider}`)
        : kubectl.on(controller, 'edit'),
    ],
    edits: controller,
  };
}
