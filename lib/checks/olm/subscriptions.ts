import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present, sortBy, unique } from '@/lib/text/collections';
import type { Check, Draft, Fix } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { awaitsApproval } from './approvals';
import {
  allInstalls,
  type Install,
  isWaiting,
  olmControllers,
  raised,
  restartResolver,
  resubscribe,
  severityFor,
} from './installs';
import { planOf } from './plans';
import { rulingsOn } from './resolution';
import { deadCatalogsSeenBy, sourceLinks } from './sources';
import { resolutionErrorIn } from './testimony';

const OBSTACLES: Record<string, string> = {
  'olm/catalog-unreachable': 'OLM cannot read',
  'olm/catalog-missing': 'it cannot use',
  'olm/held-by-sibling': 'its plan awaits approval, as for',
  'olm/unpack-failed': 'a bundle could not be unpacked by',
};

/** The faults that stand in a Subscription's way, its own included. */
function obstaclesOf(model: Model, install: Install): { link: Link; draft: Draft }[] {
  const { subscription } = install;
  const namespace = namespaceOf(subscription);
  const results = model.shared(rulingsOn, namespace);
  // A dead catalog stops the resolver before it has anything to say about the others.
  const isSilent = results.length === 0 && !subscription.status.currentCSV && !subscription.status.installedCSV;
  const links = [
    ...sourceLinks(subscription),
    Link.resolution(namespace),
    ...results.flatMap((result) => ('effectOf' in result ? result.effectOf : [])),
    ...(isWaiting(install) ? [Link.operatorGroup(namespace), Link.plan(subscription)] : []),
    ...(raised(subscription, 'BundleUnpackFailed') ? [Link.plan(subscription)] : []),
  ].filter((link) => model.isBroken(link));
  const suspected = isSilent && links.length === 0 ? deadCatalogsSeenBy(model, install) : [];
  return unique([...links, ...suspected]).flatMap((link) =>
    model.drafts.filter(({ breaks }) => breaks?.includes(link)).map((draft) => ({ link, draft })),
  );
}

/** Bystanders. One bad Subscription, or one dead catalog, stops every Subscription of a namespace. */
export const blockedSubscriptions: Check = function* (model) {
  for (const install of allInstalls(model)) {
    const { subscription, operator } = install;
    const isOwn = ({ object, operator: owner }: Draft) =>
      keyOf(object) === keyOf(subscription) || (owner === operator && object.kind === Kinds.Csv.kind);
    const obstacles = model.shared(obstaclesOf, install).filter(({ draft }) => !isOwn(draft));
    const [first] = sortBy(obstacles, ({ draft }) => draft.code);
    if (!first) continue;
    const { code, object, since } = first.draft;
    const obstacle = code.startsWith('olm/operator-group')
      ? 'its namespace does not have exactly one OperatorGroup'
      : `${OBSTACLES[code] ?? 'it is held up by'} ${titleOf(object)}`;
    const { installedCSV, state } = subscription.status;
    yield {
      code: 'olm/subscription-blocked',
      object: refOf(subscription),
      operator,
      severity: isWaiting(install) ? severityFor(operator) : 'warning',
      summary: `${titleOf(subscription)} ${installedCSV ? 'gets no upgrades' : 'cannot install'}, because ${obstacle}.`,
      since,
      onlyAsSymptom: true,
      evidence: [
        model.fact(subscription, `state: ${state ?? 'none'}; installed: ${installedCSV ?? 'nothing'}`),
        model.shared(resolutionErrorIn, namespaceOf(subscription))?.evidence,
      ].filter(present),
      needs: obstacles.map(({ link }) => link),
      fix: {
        summary: 'Nothing here: OLM goes on by itself once the cause is removed.',
        commands: [model.kubectl.show(subscription)],
      },
    };
  }
};

function stallOf(
  model: Model,
  install: Install,
): { what: string; since?: string; likely?: boolean; fix: Fix } | undefined {
  const { subscription, operator } = install;
  const { currentCSV, installedCSV, installPlanRef, lastUpdated } = subscription.status;
  const namespace = namespaceOf(subscription);
  const again = (what: string, since = lastUpdated) => ({
    what,
    since,
    fix: {
      summary: 'Make the Subscription again, so that OLM starts afresh.',
      commands: [resubscribe(model, subscription)],
    },
  });
  if (installedCSV && !operator.csvs?.length && model.view.get(Kinds.Csv, namespace, installedCSV).state === 'absent')
    return again(`counts on ${installedCSV}, which has been deleted`);
  if (!isWaiting(install) || awaitsApproval(model, install)) return undefined;
  // Once the CSV is there, it speaks for itself.
  if (operator.csvs?.some(({ metadata }) => metadata.name === currentCSV)) return undefined;
  if (installPlanRef && model.view.get(Kinds.InstallPlan, namespace, installPlanRef.name).state === 'absent')
    return again(
      `waits for InstallPlan ${installPlanRef.name}, which has been deleted`,
      raised(subscription, 'InstallPlanMissing')?.lastTransitionTime,
    );

  const plan = planOf(model, install);
  if (plan?.status.phase === 'Complete')
    return again(`wants ${currentCSV}, which its finished plan has not left behind`);
  const unpacking = raised(subscription, 'BundleUnpacking');
  const stage = unpacking
    ? 'is still having its bundle unpacked'
    : installPlanRef
      ? `waits for InstallPlan ${installPlanRef.name}, which is ${plan?.status.phase ?? 'not finished'}`
      : 'has not been given an InstallPlan';
  const controllers = olmControllers(model, 'catalog-operator');
  return {
    what: `${stage}, and OLM reports no error`,
    since: unpacking?.lastTransitionTime ?? plan?.metadata.creationTimestamp ?? lastEdited(subscription),
    likely: true,
    fix: {
      summary: "Look for this namespace in the log of OLM's catalog operator. If it is never mentioned, restart that.",
      commands: [
        model.kubectl.on(subscription, 'describe'),
        ...controllers.map((workload) => model.kubectl.on(workload, 'logs', '--tail=200')),
        ...restartResolver(model),
      ],
    },
  };
}

/** A Subscription that gets nowhere, for no reason that the other checks know. */
export const stalledSubscriptions: Check = function* (model) {
  for (const install of allInstalls(model)) {
    const { subscription, operator } = install;
    const stall =
      subscription.metadata.uid && model.shared(obstaclesOf, install).length === 0 && stallOf(model, install);
    if (!stall) continue;
    const { what, ...rest } = stall;
    const { state, currentCSV, installedCSV } = subscription.status;
    yield {
      ...rest,
      code: 'olm/subscription-stalled',
      object: refOf(subscription),
      operator,
      severity: rest.likely ? 'warning' : installedCSV && !operator.csvs?.length ? 'critical' : severityFor(operator),
      summary: `${titleOf(subscription)} ${what}.`,
      transient: true,
      evidence: [
        model.fact(
          subscription,
          `state: ${state ?? 'none'}; wanted: ${currentCSV ?? 'not resolved'}; installed: ${installedCSV ?? 'nothing'}`,
        ),
      ],
      needs: olmControllers(model, 'catalog-operator').map(Link.working),
    };
  }
};
