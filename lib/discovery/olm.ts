import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf, serviceAccountNameOf } from '@/lib/snapshot/objects';
import type { Csv, Subscription } from '@/lib/snapshot/schemas/olm';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { groupBy, sortBy, uniqueBy } from '@/lib/text/collections';
import type { Workloads } from './pods';
import type { WorkloadGroup } from './workload-group';

const PACKAGE_LABEL = 'operators.coreos.com/';

/** `etcdoperator` for `etcdoperator.v0.9.4`. */
export function csvStem(name: string): string {
  return name.replace(/[.-]v?\d+\.\d.*$/, '');
}

function packageOf(csv: Csv, subscriptions: Subscription[]): string {
  const { name, labels } = csv.metadata;
  const claiming = subscriptions.find(({ status }) =>
    [status.currentCSV, status.installedCSV].some((other) => other && csvStem(other) === csvStem(name)),
  );
  const label = Object.keys(labels).find(
    (key) => key.startsWith(PACKAGE_LABEL) && key.endsWith(`.${namespaceOf(csv)}`),
  );
  return claiming?.spec.name ?? label?.slice(PACKAGE_LABEL.length, label.lastIndexOf('.')) ?? csvStem(name);
}

function isInstalledBy({ metadata }: Workload, csv: Csv): boolean {
  const { name } = csv.metadata;
  return (
    metadata.labels['olm.owner'] === name ||
    metadata.ownerReferences.some((owner) => owner.name === name) ||
    csv.spec.install.spec.deployments.some((deployment) => deployment.name === metadata.name)
  );
}

/** One group for each package in a namespace, whether it has a Subscription, CSVs or both. */
function packagesIn(
  namespace: string,
  subscriptions: Subscription[],
  csvs: Csv[],
  workloads: Workloads,
): WorkloadGroup[] {
  const csvsByPackage = groupBy(csvs, (csv) => packageOf(csv, subscriptions));
  const names = sortBy(new Set([...subscriptions.map(({ spec }) => spec.name), ...csvsByPackage.keys()]), String);
  const workloadGroups = names.map((name): WorkloadGroup => {
    const own = csvsByPackage.get(name) ?? [];
    return {
      fallback: { namespace, name },
      subscription: subscriptions.find(({ spec }) => spec.name === name),
      csvs: own,
      workloads: workloads.in(namespace).filter((workload) => own.some((csv) => isInstalledBy(workload, csv))),
    };
  });
  // Two CSVs that name one Deployment are versions of one operator, whatever they are called.
  for (const [index, workloadGroup] of workloadGroups.entries()) {
    const twin = workloadGroups
      .slice(0, index)
      .find((other) => other.workloads.some((workload) => workloadGroup.workloads.includes(workload)));
    if (!twin) continue;
    twin.subscription ??= workloadGroup.subscription;
    twin.csvs = [...(twin.csvs ?? []), ...(workloadGroup.csvs ?? [])];
    twin.workloads = uniqueBy([...twin.workloads, ...workloadGroup.workloads], keyOf);
    Object.assign(workloadGroup, { fallback: undefined, workloads: [] });
  }
  return workloadGroups.filter(({ fallback }) => fallback);
}

export function olmGroups(view: View, workloads: Workloads): WorkloadGroup[] {
  const subscriptions = groupBy(sortBy(view.list(Kinds.Subscription).items, keyOf), namespaceOf);
  const csvs = groupBy(sortBy(view.list(Kinds.Csv).items, keyOf), namespaceOf);
  const packages = [...new Set([...subscriptions.keys(), ...csvs.keys()])].flatMap((namespace) =>
    packagesIn(namespace, subscriptions.get(namespace) ?? [], csvs.get(namespace) ?? [], workloads),
  );
  const extensions = view.list(Kinds.ClusterExtension).items.filter(({ spec }) => view.inScope(spec.namespace));
  return [
    ...packages,
    ...extensions.map((extension): WorkloadGroup => {
      const { spec, metadata } = extension;
      return {
        fallback: { namespace: spec.namespace || 'cluster', name: spec.source.catalog.packageName ?? metadata.name },
        extension,
        workloads: workloads
          .in(spec.namespace)
          .filter((workload) => workload.metadata.labels['olm.operatorframework.io/owner-name'] === metadata.name),
      };
    }),
  ];
}

/** A CSV with no Subscription and no permissions of its own, on another operator's account, is a part of that operator. */
export function borrowsAccountOf(workloadGroup: WorkloadGroup, workload: Workload): boolean {
  if (
    workloadGroup.subscription ||
    workloadGroup.clusterOperator ||
    workloadGroup.fallback?.namespace !== namespaceOf(workload)
  )
    return false;
  const account = serviceAccountNameOf(workload.spec.template);
  const usesAccount = ({ spec }: Csv) =>
    spec.install.spec.deployments.some((deployment) => serviceAccountNameOf(deployment.spec.template) === account);
  return account !== 'default' && (workloadGroup.csvs ?? []).some(usesAccount);
}
