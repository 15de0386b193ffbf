import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, keyOf, type Ref, titleOf } from '@/lib/snapshot/objects';
import type { InstallPlan } from '@/lib/snapshot/schemas/olm';
import { groupBy, type Some } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import { fromCondition, fromStatus, type ObservedError } from '../errors/observed';
import { type Model, once } from '../model';
import { allInstalls, type Install, installsByNamespace, isWaiting, neediestFirst, planOf, raised } from './installs';
import { unpackFailureOf } from './unpacking';

/** `AtLatestKnown` says only that the CSV was created. */
function isUnfinished(install: Install): boolean {
  const csv = install.operator.csvs?.find(({ metadata }) => metadata.name === install.subscription.status.currentCSV);
  return isWaiting(install) || csv?.status.phase !== 'Succeeded';
}

/** OLM keeps old plans, so only those count that a Subscription points at and still waits for. */
export function openPlans(model: Model): { object: Ref; plan?: InstallPlan; installs: Some<Install> }[] {
  const open = neediestFirst(allInstalls(model)).filter(
    (each) => each.subscription.status.installPlanRef && isUnfinished(each),
  );
  const planRef = ({ subscription: { metadata, status } }: Install) => ({
    kind: Kinds.InstallPlan.kind,
    namespace: metadata.namespace,
    name: status.installPlanRef?.name ?? '',
  });
  return [...groupBy(open, (install) => titleOf(planRef(install))).values()].map((installs) => ({
    object: planRef(installs[0]),
    plan: planOf(model, installs[0]),
    installs,
  }));
}

/** A plan that is still Installing keeps its last error in `message` while it tries again, and has not failed. */
export function planFailureOf(
  model: Model,
  plan: InstallPlan | undefined,
  { subscription, operator }: Install,
): ObservedError | undefined {
  const stamped = raised(subscription, 'InstallPlanFailed');
  if (!plan) return stamped && fromCondition(model, subscription, stamped, { operator });
  const { phase, message, conditions } = plan.status;
  const condition = conditions.find((each) => each.status === 'False' && each.message);
  if (phase === 'Complete' || (phase !== 'Failed' && !condition && !message)) return undefined;
  if (condition) return fromCondition(model, plan, condition, { operator });
  const error = fromStatus(
    model,
    plan,
    message ?? stamped?.message ?? stamped?.reason ?? '',
    stamped?.lastTransitionTime,
    { operator },
  );
  return { ...error, evidence: () => model.fact(plan, `${phase}: ${message ?? 'no message'}`) };
}

export const failedPlans = once((model) =>
  openPlans(model).flatMap((open) => {
    const error = planFailureOf(model, open.plan, open.installs[0]);
    return error && !unpackFailureOf(model, open.installs[0].subscription) ? { ...open, error } : [];
  }),
);

/** The CRD and version that a plan refuses to drop, while resources may still be stored in it. */
export function storedVersionIn(model: Model, { text }: ObservedError) {
  const [, name, version] = /risk of data loss updating "?([\w.-]+)"?: new CRD removes version (\w+)/.exec(text) ?? [];
  const crd = model.view.find(Kinds.Crd, undefined, name);
  return name && version && (!crd || crd.status.storedVersions.includes(version)) ? { name, version, crd } : undefined;
}

export const isManual = ({ subscription }: Install) => subscription.spec.installPlanApproval === 'Manual';

/** Whether a Subscription waits for a person to approve its plan. */
export function awaitsApproval(model: Model, install: Install): boolean {
  const plan = planOf(model, install);
  const asksForIt = plan
    ? plan.spec.approval === 'Manual' && !plan.spec.approved && plan.status.phase !== 'Failed'
    : conditionOf(install.subscription, 'InstallPlanPending')?.reason === 'RequiresApproval';
  return asksForIt && isWaiting(install);
}

/** Plans that wait only for approval. `held` are the Automatic Subscriptions that wait because a sibling is Manual. */
export const unapprovedPlans = once((model) =>
  openPlans(model).flatMap(({ object, plan, installs }) => {
    const hasFailed = failedPlans(model).some((each) => keyOf(each.object) === keyOf(object));
    const waiting = installs.filter(
      (each) => awaitsApproval(model, each) && !hasFailed && !unpackFailureOf(model, each.subscription),
    );
    const manual = (installsByNamespace(model).get(object.namespace ?? '') ?? []).filter(isManual);
    const held = manual.length > 0 ? waiting.filter((install) => !isManual(install)) : [];
    const covers = listOf(plan?.spec.clusterServiceVersionNames ?? [], 8);
    const evidence = model.fact(object, `Manual and not approved. ${covers && `It installs ${covers}.`}`.trim());
    return waiting.length > 0
      ? { planRef: object, since: plan?.metadata.creationTimestamp, waiting, manual, held, evidence }
      : [];
  }),
);
