import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/engine/diagnose';
import type { LinkedProblem } from '@/lib/engine/problems';
import type { Model } from '@/lib/model/model';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, describeCondition, keyOf, namespaceOf, refOf, replicasOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Subscription } from '@/lib/snapshot/schemas/olm';
import { present, uniqueBy } from '@/lib/text/collections';
import { type Hop, markHops, withAncestors } from './hops';

type ChainLink = Hop & { key?: string };

function partsOf({ view }: Model, subscription: Subscription | undefined) {
  if (!subscription) return {};
  const { spec, status } = subscription;
  return {
    catalog: view.get(Kinds.CatalogSource, spec.sourceNamespace, spec.source),
    plan: view.find(Kinds.InstallPlan, namespaceOf(subscription), status.installPlanRef?.name),
  };
}

function linkTo(object: KubeObject, detail: string | undefined, isWell: boolean, label = object.kind): ChainLink {
  return {
    label,
    key: keyOf(object),
    name: object.metadata.name,
    detail: detail ?? 'No status',
    state: isWell ? 'ok' : 'unknown',
  };
}

const missing = (label: string, detail = ''): ChainLink => ({ label, name: 'None', detail, state: 'none' });

function subscriptionLinks(model: Model, subscription: Subscription): ChainLink[] {
  const { catalog, plan } = partsOf(model, subscription);
  const { spec, status } = subscription;
  const named = { kind: 'CatalogSource', namespace: spec.sourceNamespace, name: spec.source };
  const connection = catalog?.state === 'found' ? catalog.value.status.connectionState.lastObservedState : undefined;
  const whyNot = { found: 'No status', absent: 'Does not exist' }[catalog?.state as string] ?? 'Not read';
  return [
    {
      label: named.kind,
      key: keyOf(named),
      name: `${named.namespace}/${named.name}`,
      detail: connection ?? whyNot,
      state: connection === 'READY' ? 'ok' : 'unknown',
    },
    linkTo(subscription, status.state, status.state !== undefined && status.state !== 'UpgradeFailed'),
    plan ? linkTo(plan, plan.status.phase, plan.status.phase === 'Complete') : missing('InstallPlan'),
  ];
}

function linksOf(
  model: Model,
  { subscription, csvs = [], extension, clusterOperator, workloads }: Operator,
): ChainLink[] {
  const byCondition = (object: NonNullable<typeof extension | typeof clusterOperator>, type: string) => {
    const status = conditionOf(object, type)?.status;
    return linkTo(object, status && `${type}=${status}`, status === 'True');
  };
  const isClassic = subscription !== undefined || csvs.length > 0;
  const installers = [
    ...(subscription ? subscriptionLinks(model, subscription) : isClassic ? [missing('Subscription')] : []),
    ...csvs.map((csv) => linkTo(csv, csv.status.phase, csv.status.phase === 'Succeeded', 'CSV')),
    isClassic && csvs.length === 0 && missing('CSV'),
    extension && byCondition(extension, 'Installed'),
    clusterOperator && byCondition(clusterOperator, 'Available'),
  ].filter(present);
  const [controller] = workloads;
  if (installers.length === 0) return [];
  if (!controller) return [...installers, missing('Deployment')];
  const { ready, wanted } = replicasOf(controller);
  return [...installers, linkTo(controller, `${ready} of ${wanted} ready`, ready > 0)];
}

/** How an operator was installed, with the broken link marked. Empty where OLM has no part in it. */
export function chainOf({ model, explanation }: Diagnosis, operator: Operator): Hop[] {
  const links = linksOf(model, operator);
  if (links.length === 0) return [];
  const isOwn = ({ affects }: LinkedProblem) =>
    affects.some((each) => each.operator === operator && (each.signal === 'olm' || each.signal === 'workload'));
  const problems = withAncestors(explanation.problems.filter(isOwn));
  const liesAt = ({ object }: LinkedProblem, { key }: ChainLink) => keyOf(object) === key;
  // An OperatorGroup or a neighbour's Subscription is no link of this chain, and can still be what breaks it.
  const outside = problems
    .filter((problem) => problem.causes.length === 0 && !links.some((link) => liesAt(problem, link)))
    .map(
      ({ object }): ChainLink => ({
        label: object.kind,
        key: keyOf(object),
        name: object.name,
        detail: 'Outside the chain',
        state: 'unknown',
      }),
    );
  return markHops([...uniqueBy(outside, ({ key }) => key), ...links], problems, liesAt);
}

export function versionsOf({ subscription, extension }: Operator) {
  const catalog = extension?.spec.source.catalog;
  return {
    installed: subscription?.status.installedCSV ?? extension?.status.install.bundle.name,
    wanted: subscription?.status.currentCSV ?? subscription?.spec.startingCSV ?? catalog?.version,
    channel: subscription?.spec.channel ?? catalog?.channels.join(', '),
    approval: subscription && (subscription.spec.installPlanApproval ?? 'Automatic'),
  };
}

/** OLM's own words, as it wrote them. */
function messagesOf(model: Model, operator: Operator) {
  const { subscription, csvs = [], extension, clusterOperator } = operator;
  const { plan } = partsOf(model, subscription);
  const conditions = [subscription, plan, extension, clusterOperator]
    .filter(present)
    .flatMap((object) =>
      object.status.conditions
        .filter(({ message }) => message)
        .map((condition) => ({ source: titleOf(refOf(object)), text: describeCondition(condition) })),
    );
  const events = subscription ? model.view.eventsAbout({ kind: 'Namespace', name: namespaceOf(subscription) }) : [];
  return [
    ...conditions,
    ...csvs
      .filter(({ status }) => status.message)
      .map((csv) => ({ source: titleOf(csv), text: `${csv.status.reason}: ${csv.status.message}` })),
    ...events.filter(({ reason }) => reason === 'ResolutionFailed').map((event) => model.event(event)),
  ];
}

export function olmTab(diagnosis: Diagnosis, operator: Operator) {
  return {
    hops: chainOf(diagnosis, operator),
    versions: operator.subscription || operator.extension ? versionsOf(operator) : undefined,
    messages: uniqueBy(messagesOf(diagnosis.model, operator), ({ source, text }) => source + text),
  };
}
