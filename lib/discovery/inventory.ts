import type { Config } from '@/lib/config/schema';
import { type Product, productsFor } from '@/lib/knowledge/product';
import { PRODUCTS } from '@/lib/knowledge/products';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { OperatorSummary } from '@/lib/snapshot/operator-summary';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { View } from '@/lib/snapshot/view';
import { mapInSteps, present, sortBy, unique } from '@/lib/text/collections';
import { type Backend, findBackends, groupsServedBy } from './backends';
import { clusterOperatorOver } from './cluster-operators';
import { findComponents } from './components';
import { findGroups } from './grouping';
import { contenderFor, findLocks, holderPod, type Lock, solePod } from './locks';
import { mainImageOf, overlap, wordsOf, wordsOfWorkload } from './names';
import type { Ownership } from './ownership';
import { Workloads } from './pods';
import { Rbac } from './rbac';
import { type Scope, scopeOf } from './scope';
import { type CertSecret, findCertSecrets } from './secrets';
import { asSummarised, withSummarisedControllers } from './summarised';
import { productTitles } from './titles';
import { versionOf } from './version';
import type { WorkloadGroup } from './workload-group';

export interface Operator extends WorkloadGroup {
  id: string;
  namespace: string;
  name: string;
  /** What people call it. */
  title: string;
  /** Ids that it had, or would have had, with fewer of its parts. Links to them redirect. */
  aliases: string[];
  version?: string;
  crds: Crd[];
  /** The workload that reconciles each CRD, where RBAC shows it. */
  controllers: Map<Crd, Workload>;
  crdGroups: string[];
  products: Product[];
  scope: Scope;
  backends: Backend[];
  locks: Lock[];
  secrets: CertSecret[];
  /** What a restricted viewer is told of it, whether or not they may read its objects. */
  summary?: OperatorSummary;
}

/** Which operators exist, and what belongs to each. */
export interface Inventory {
  operators: Operator[];
  /** Every backend, whether or not an operator owns it. */
  backends: { backend: Backend; operator?: Operator; secrets: CertSecret[] }[];
  workloads: Workloads;
  rbac: Rbac;
}

function idOf(workload: Workload): string {
  return `${namespaceOf(workload)}/${workload.metadata.name}`;
}

function describe(
  workloadGroup: WorkloadGroup,
  view: View,
  workloads: Workloads,
  rbac: Rbac,
  ownership: Ownership,
  config: Config,
): Operator {
  const [controller] = workloadGroup.workloads;
  const { namespace, name } = controller
    ? { namespace: namespaceOf(controller), name: controller.metadata.name }
    : (workloadGroup.fallback as { namespace: string; name: string });
  const declared = (workloadGroup.csvs ?? []).flatMap(({ spec }) =>
    spec.customresourcedefinitions.owned.map((owned) => owned.name),
  );
  const crds = unique([
    ...declared.map((crdName) => view.find(Kinds.Crd, undefined, crdName)).filter(present),
    // A CSV says what it owns, which beats any inference.
    ...(declared.length > 0 ? [] : workloadGroup.workloads.flatMap((workload) => ownership.crdsOf.get(workload) ?? [])),
  ]);
  const crdGroups = sortBy(
    unique([...crds.map(({ spec }) => spec.group), ...declared.map((crdName) => crdName.replace(/^[^.]*\./, ''))]),
    String,
  );
  const products = productsFor([...config.products, ...PRODUCTS], crdGroups, workloadGroup.workloads.map(mainImageOf));
  const id = `${namespace}/${name}`;
  const others = [
    ...workloadGroup.workloads.map(idOf),
    workloadGroup.fallback && `${workloadGroup.fallback.namespace}/${workloadGroup.fallback.name}`,
  ];
  return {
    ...workloadGroup,
    id,
    namespace,
    name,
    title: workloadGroup.clusterOperator?.metadata.name ?? name,
    aliases: unique(others.filter(present)).filter((alias) => alias !== id),
    version: versionOf(workloadGroup, controller ? workloads.podsOf(controller).items : []),
    crds: sortBy(crds, ({ metadata }) => metadata.name),
    controllers: new Map(
      workloadGroup.workloads
        .toReversed()
        .flatMap((workload) => (ownership.crdsOf.get(workload) ?? []).map((crd) => [crd, workload])),
    ),
    crdGroups,
    products,
    scope: scopeOf(view, rbac, controller, crds, products),
    backends: [],
    locks: [],
    secrets: [],
  };
}

/** With no workload behind its Service, a backend belongs to the neighbour whose kinds it guards or whose name it bears. */
function ownerOfBackend(backend: Backend, operators: Operator[]): Operator | undefined {
  const serving = operators.find(({ workloads }) => workloads.some((workload) => backend.workloads.includes(workload)));
  const groups = groupsServedBy(backend);
  const guards = ({ crdGroups }: Operator) => crdGroups.some((group) => groups.includes(group));
  if (serving || !backend.service) return serving ?? operators.find(guards);
  const { namespace, name } = backend.service;
  const words = wordsOf(name);
  const neighbours = operators.filter((operator) => operator.namespace === namespace);
  const namesake = ({ workloads }: Operator) =>
    words.length > 0 && workloads.some((workload) => overlap(words, wordsOfWorkload(workload)) === words.length);
  return neighbours.find(guards) ?? neighbours.find(namesake);
}

function assignLocks(locks: Lock[], operators: Operator[], view: View, workloads: Workloads, rbac: Rbac): void {
  const contenders = operators.flatMap(({ workloads: members, crdGroups }) =>
    members.map((workload, index) => ({ workload, crdGroups: index === 0 ? crdGroups : [] })),
  );
  for (const lock of locks) {
    const namespace = namespaceOf(lock.object);
    const workload = lock.workload ?? contenderFor(lock, contenders, workloads, rbac);
    const operator = workload
      ? operators.find((candidate) => candidate.workloads.includes(workload))
      : clusterOperatorOver(operators, namespace, lock.object.metadata.name);
    // A static pod has no workload to select it by, so it is found only where a dump already holds it.
    const pods = workload
      ? workloads.podsOf(workload).items
      : operator
        ? view.known(Kinds.Pod).filter((pod) => namespaceOf(pod) === namespace)
        : [];
    operator?.locks.push({ ...lock, workload, pod: holderPod(lock, pods) ?? solePod(lock, pods) });
  }
}

/** Comes last, so that a component changes nothing else of its operator: not its id, kinds, locks or certificates. */
function addComponents(operators: Operator[], workloads: Workloads, { hide }: Config['operators']): void {
  const placed = new Set(operators.flatMap((operator) => operator.workloads));
  const unplaced = workloads.all.filter((w) => !placed.has(w) && !hide.includes(idOf(w)));
  // A ClusterOperator reports on its own workloads, and those that it names are followed.
  const candidates = operators.filter(({ clusterOperator }) => !clusterOperator);
  for (const [operator, components] of findComponents(candidates, unplaced)) {
    operator.workloads = [...operator.workloads, ...components];
    operator.aliases = unique([...operator.aliases, ...components.map(idOf)]).filter((alias) => alias !== operator.id);
  }
}

function giveTitles(operators: Operator[], { rename }: Config['operators']): void {
  const titles = productTitles(operators.filter(({ clusterOperator }) => !clusterOperator));
  for (const operator of operators) {
    const given = [operator.id, ...operator.aliases].map((id) => rename[id]).find(present);
    operator.title = operator.summary?.title ?? given ?? titles.get(operator) ?? operator.title;
  }
}

/** It pauses between its steps, so that a server can answer its viewers. */
export function* discover(view: View, given: Config): Generator<void, Inventory> {
  const config = withSummarisedControllers(view, given);
  const workloads = new Workloads(view);
  yield;
  const rbac = new Rbac(view);
  const found = findBackends(view, workloads);
  yield;
  const locks = yield* findLocks(view, workloads, rbac);
  const { workloadGroups, ownership } = yield* findGroups({ view, workloads, rbac, backends: found, locks, config });
  const described = sortBy(
    yield* mapInSteps(workloadGroups, (each) => describe(each, view, workloads, rbac, ownership, config)),
    ({ id }) => id,
    (operator) => -operator.workloads.length,
  );
  for (const [index, operator] of described.entries()) {
    const namesakes = described
      .slice(0, index)
      .filter(({ id }) => id === operator.id || id.startsWith(`${operator.id}~`)).length;
    if (namesakes > 0)
      Object.assign(operator, { id: `${operator.id}~${namesakes + 1}`, name: `${operator.name}~${namesakes + 1}` });
  }

  yield;
  const all = asSummarised(view, config, described);
  const owners = found.map((backend) => ({ backend, operator: ownerOfBackend(backend, all) }));
  for (const { backend, operator } of owners) operator?.backends.push(backend);
  const isShown = (operator?: Operator) => !operator || !config.operators.hide.includes(operator.id);
  const operators = all.filter(isShown);
  yield;
  assignLocks(locks, operators, view, workloads, rbac);
  for (const operator of operators) {
    operator.secrets = findCertSecrets(view, rbac, operator.workloads, operator.backends, operator.products);
    yield;
  }
  addComponents(all, workloads, config.operators);
  giveTitles(operators, config.operators);
  const backends = owners
    .filter(({ operator }) => isShown(operator))
    .map((entry) => ({
      ...entry,
      secrets: entry.operator?.secrets ?? findCertSecrets(view, rbac, [], [entry.backend], []),
    }));
  return { operators, backends, workloads, rbac };
}
