import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/engine/diagnose';
import type { LinkedProblem } from '@/lib/engine/problems';
import type { Model } from '@/lib/model/model';
import { atHand } from '@/lib/model/model';
import { catalogOf, isLabelledByOlm } from '@/lib/model/olm/installs';
import { apiPath, type Kind, Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, describeCondition, keyOf, namespaceOf, refOf, replicasOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { InstallPlan, Subscription } from '@/lib/snapshot/schemas/olm';
import { foundValue, isUnread, type Read } from '@/lib/snapshot/snapshot';
import { present, uniqueBy } from '@/lib/text/collections';
import { type Hop, markHops, unreadHop, withAncestors } from './hops';
import { firstOf } from './paging';
import { unreadKinds } from './unread';

const MAX_MESSAGES = 12;

/** `path` is set for an object that no check needed, which the browser then fetches. */
export type ChainLink = Hop & { key?: string; path?: string };

function planOf(model: Model, subscription: Subscription | undefined): Read<InstallPlan> {
  const name = subscription?.status.installPlanRef?.name;
  return subscription && name
    ? atHand(model).get(Kinds.InstallPlan, namespaceOf(subscription), name)
    : { state: 'absent' };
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

function catalogLink(model: Model, subscription: Subscription): ChainLink {
  const named = catalogOf(subscription);
  const [key, name] = [keyOf(named), `${named.namespace}/${named.name}`];
  const read = atHand(model).get(Kinds.CatalogSource, named.namespace, named.name);
  if (isUnread(read)) return { ...unreadHop(named.kind, name, read), key };
  const detail = read.state === 'found' ? read.value.status.connectionState.lastObservedState : 'Does not exist';
  return { label: named.kind, key, name, detail: detail ?? 'No status', state: detail === 'READY' ? 'ok' : 'unknown' };
}

function planLink(model: Model, subscription: Subscription): ChainLink {
  const { kind } = Kinds.InstallPlan;
  const [namespace, name] = [namespaceOf(subscription), subscription.status.installPlanRef?.name];
  if (!name) return missing(kind, 'The Subscription names none');
  const read = planOf(model, subscription);
  const key = keyOf({ kind, namespace, name });
  if (read.state === 'found')
    return linkTo(read.value, read.value.status.phase, read.value.status.phase === 'Complete');
  if (read.state === 'absent') return { label: kind, key, name, detail: 'Does not exist', state: 'none' };
  const isOnRequest = model.view.isAwaited(read);
  return {
    ...unreadHop(kind, name, read),
    key,
    path: isOnRequest ? apiPath(Kinds.InstallPlan, namespace, name) : undefined,
  };
}

function subscriptionLinks(model: Model, subscription: Subscription): ChainLink[] {
  const { state } = subscription.status;
  return [
    catalogLink(model, subscription),
    linkTo(subscription, state, state !== undefined && state !== 'UpgradeFailed'),
    planLink(model, subscription),
  ];
}

function linksOf(
  model: Model,
  { subscription, csvs = [], extension, clusterOperator, workloads, namespace }: Operator,
): ChainLink[] {
  const byCondition = (object: NonNullable<typeof extension | typeof clusterOperator>, type: string) => {
    const status = conditionOf(object, type)?.status;
    return linkTo(object, status && `${type}=${status}`, status === 'True');
  };
  const notFound = (kind: Kind, label = kind.kind) => {
    const { unread } = atHand(model).list(kind, namespace);
    return unread ? unreadHop(label, undefined, unread) : missing(label);
  };
  const isClassic = subscription !== undefined || csvs.length > 0;
  const installers = [
    ...(subscription ? subscriptionLinks(model, subscription) : isClassic ? [notFound(Kinds.Subscription)] : []),
    ...csvs.map((csv) => linkTo(csv, csv.status.phase, csv.status.phase === 'Succeeded', 'CSV')),
    isClassic && csvs.length === 0 && notFound(Kinds.Csv, 'CSV'),
    extension && byCondition(extension, 'Installed'),
    clusterOperator && byCondition(clusterOperator, 'Available'),
  ].filter(present);
  const [controller] = workloads;
  if (installers.length === 0) return [];
  if (!controller) return [...installers, notFound(Kinds.Deployment)];
  const { ready, wanted } = replicasOf(controller);
  return [...installers, linkTo(controller, `${ready} of ${wanted} ready`, ready > 0)];
}

/** How an operator was installed, with the broken link marked. Empty where OLM has no part in it. */
function chainOf({ model, explanation }: Diagnosis, operator: Operator): ChainLink[] {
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
  const plan = foundValue(planOf(model, subscription));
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
  const hops = chainOf(diagnosis, operator);
  return {
    hops,
    unread:
      isLabelledByOlm(operator) && hops.length === 0
        ? unreadKinds(diagnosis.model, [Kinds.Subscription, Kinds.Csv], operator.namespace)
        : [],
    versions: operator.subscription || operator.extension ? versionsOf(operator) : undefined,
    messages: firstOf(
      uniqueBy(messagesOf(diagnosis.model, operator), ({ source, text }) => source + text),
      MAX_MESSAGES,
    ),
  };
}
