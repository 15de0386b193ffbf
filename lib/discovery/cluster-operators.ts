import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { ClusterOperator } from '@/lib/snapshot/schemas/olm';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { sortBy, unique } from '@/lib/text/collections';
import type { Workloads } from './pods';
import type { WorkloadGroup } from './workload-group';

export function namespacesOfClusterOperator({ status, metadata }: ClusterOperator): string[] {
  const related = status.relatedObjects.filter(({ resource }) => resource === 'namespaces').map(({ name }) => name);
  return unique(related.length > 0 ? related : [`openshift-${metadata.name}`]);
}

function partsOf(name: string): string[] {
  return name.split('-').filter((part) => !['cluster', 'openshift', 'operator'].includes(part));
}

/** From 0 to 1: how much of the two names is shared. */
export function likeness(a: string, b: string): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  return left.filter((part) => right.includes(part)).length / (new Set([...left, ...right]).size || 1);
}

/** A group for each of OpenShift's ClusterOperators, led by the Deployment in its namespaces that is named most like it. */
export function clusterOperatorGroups(view: View, workloads: Workloads): WorkloadGroup[] {
  const operators = view
    .list(Kinds.ClusterOperator)
    .items.filter((operator) => namespacesOfClusterOperator(operator).some((name) => view.inScope(name)));
  const pairs = operators.flatMap((operator) =>
    namespacesOfClusterOperator(operator)
      .flatMap((namespace) => workloads.in(namespace))
      .map((workload) => {
        const isOperator = workload.metadata.name.endsWith('-operator');
        return {
          operator,
          workload,
          fit: likeness(operator.metadata.name, workload.metadata.name) + (isOperator ? 0.1 : 0),
        };
      }),
  );
  const controllers = new Map<ClusterOperator, Workload>();
  for (const { operator, workload, fit } of sortBy(
    pairs,
    (pair) => -pair.fit,
    (pair) => pair.operator.metadata.name,
  )) {
    if (fit > 0 && !controllers.has(operator) && ![...controllers.values()].includes(workload))
      controllers.set(operator, workload);
  }
  return operators.map((clusterOperator) => {
    const { name } = clusterOperator.metadata;
    const controller = controllers.get(clusterOperator);
    const [home = 'cluster'] = sortBy(
      namespacesOfClusterOperator(clusterOperator),
      (namespace) => -likeness(name, namespace),
    );
    return {
      fallback: { namespace: home, name },
      clusterOperator,
      controller,
      workloads: controller ? [controller] : [],
    };
  });
}

/** The ClusterOperator that looks after a namespace, and is named most like `name` if several do. */
export function clusterOperatorOver<F extends WorkloadGroup>(
  workloadGroups: F[],
  namespace: string,
  name: string,
): F | undefined {
  const over = workloadGroups.filter(
    ({ clusterOperator }) => clusterOperator && namespacesOfClusterOperator(clusterOperator).includes(namespace),
  );
  const title = ({ clusterOperator }: F) => clusterOperator?.metadata.name ?? '';
  return sortBy(
    over,
    (workloadGroup) => -likeness(title(workloadGroup), name) - likeness(title(workloadGroup), namespace),
    (workloadGroup) => !workloadGroup.workloads.some((w) => namespaceOf(w) === namespace),
  )[0];
}
