import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, keyOf, namespaceOf, type Ref, replicasOf } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { Csv, Subscription } from '@/lib/snapshot/schemas/olm';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { groupBy, sortBy } from '@/lib/text/collections';
import type { Severity } from '../finding';
import type { Scene } from '../scene';

/** A Subscription, and the operator that it installs. */
export interface Install {
  subscription: Subscription;
  operator: Operator;
}

function listInstalls(scene: Scene): Map<string, Install[]> {
  const operators = groupBy(
    scene.inventory.operators.filter(({ subscription }) => subscription),
    ({ subscription }) => `${subscription?.metadata.namespace}/${subscription?.spec.name}`,
  );
  const installs = sortBy(scene.view.list(Kinds.Subscription).items, keyOf).flatMap((subscription) => {
    const [operator] = operators.get(`${namespaceOf(subscription)}/${subscription.spec.name}`) ?? [];
    return operator && !subscription.metadata.deletionTimestamp ? [{ subscription, operator }] : [];
  });
  return groupBy(installs, ({ subscription }) => namespaceOf(subscription));
}

/** OLM resolves, plans and approves a whole namespace at a time. */
export function installsByNamespace(scene: Scene): Map<string, Install[]> {
  return scene.shared(listInstalls, undefined);
}

export function allInstalls(scene: Scene): Install[] {
  return [...installsByNamespace(scene).values()].flat();
}

export function allCsvs(scene: Scene): { csv: Csv; operator: Operator }[] {
  return scene.inventory.operators.flatMap((operator) =>
    (operator.csvs ?? []).filter(({ metadata }) => !metadata.deletionTimestamp).map((csv) => ({ csv, operator })),
  );
}

export function catalogOf({ spec, metadata }: Subscription): Ref {
  return { kind: Kinds.CatalogSource.kind, namespace: spec.sourceNamespace || metadata.namespace, name: spec.source };
}

/** True means trouble, or waiting, in every condition of a Subscription. */
export function raised(subscription: Subscription, type: string): Condition | undefined {
  const condition = conditionOf(subscription, type);
  return condition?.status === 'True' ? condition : undefined;
}

/** Whether it still waits for the version that it wants. */
export function isWaiting({ subscription: { status } }: Install): boolean {
  return !status.installedCSV || (status.currentCSV ?? status.installedCSV) !== status.installedCSV;
}

/** Those with most to lose come first. */
export function neediestFirst(installs: Install[]): Install[] {
  return sortBy(
    installs,
    (install) => !isWaiting(install),
    ({ operator }) => isRunning(operator),
  );
}

export function isRunning({ workloads: [controller], csvs, subscription, extension }: Operator): boolean {
  if (controller) return replicasOf(controller).ready > 0;
  if (csvs?.length) return csvs.some(({ status }) => status.phase === 'Succeeded' || status.phase === 'Replacing');
  return Boolean(subscription?.status.installedCSV ?? extension?.status.install.bundle.name);
}

/** An operator that runs loses only its upgrades. */
export function severityFor(...operators: (Operator | undefined)[]): Severity {
  return operators.some((operator) => operator && !isRunning(operator)) ? 'critical' : 'warning';
}

/** OLM's own controller for catalogs, Subscriptions and plans, or the one for CSVs. */
export function olmControllers(scene: Scene, name: 'catalog-operator' | 'olm-operator'): Workload[] {
  return scene.inventory.workloads.all.filter(({ metadata }) => metadata.name === name);
}

/** OLM logs no reason when it stops on a Subscription, and retries only on a change or a restart. */
export function restartResolver(scene: Scene): string[] {
  return olmControllers(scene, 'catalog-operator').map((workload) => scene.kubectl.restart(workload));
}

/** OLM never retries a plan, and makes a new one only for a new Subscription. */
export function resubscribe({ kubectl }: Scene, subscription: Subscription): string {
  return `${kubectl.show(subscription)} | ${kubectl.run(namespaceOf(subscription), 'replace', '--force', '-f', '-')}`;
}
