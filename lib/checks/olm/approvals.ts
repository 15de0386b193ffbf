import { conditionOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { listOf } from '@/lib/text/words';
import type { Check } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { type Install, installsByNamespace, isWaiting, severityFor } from './installs';
import { openPlans, planOf } from './plans';

const isManual = ({ subscription }: Install) => subscription.spec.installPlanApproval === 'Manual';

/** Whether a Subscription waits for a person to approve its plan. */
export function awaitsApproval(model: Model, install: Install): boolean {
  const plan = planOf(model, install);
  const asksForIt = plan
    ? plan.spec.approval === 'Manual' && !plan.spec.approved && plan.status.phase !== 'Failed'
    : conditionOf(install.subscription, 'InstallPlanPending')?.reason === 'RequiresApproval';
  return asksForIt && isWaiting(install);
}

export const approvals: Check = function* (model) {
  for (const { object, plan, installs } of openPlans(model)) {
    const waiting = installs.filter(
      (each) => awaitsApproval(model, each) && !model.isBroken(Link.plan(each.subscription)),
    );
    const held = waiting.filter((install) => !isManual(install));
    const manual = (installsByNamespace(model).get(object.namespace ?? '') ?? []).filter(isManual);
    const approve = model.kubectl.merge(object, { spec: { approved: true } });
    const covers = listOf(plan?.spec.clusterServiceVersionNames ?? [], 8);
    const common = {
      since: plan?.metadata.creationTimestamp,
      evidence: [
        {
          source: titleOf(object),
          text: `Manual and not approved. ${covers && `It installs ${covers}.`}`.trim(),
          command: model.kubectl.show(object),
        },
      ],
    };
    const [victim] = held;
    if (victim && manual.length > 0) {
      const siblings = listOf(manual.map(({ subscription }) => subscription.metadata.name));
      yield {
        ...common,
        code: 'olm/held-by-sibling',
        object: refOf(victim.subscription),
        operator: victim.operator,
        severity: severityFor(victim.operator),
        summary: `${titleOf(victim.subscription)} is Automatic, yet waits for approval because its sibling ${siblings} is Manual, and one InstallPlan covers a whole namespace.`,
        evidence: [
          ...common.evidence,
          ...manual.map(({ subscription }) => model.fact(subscription, 'installPlanApproval: Manual')),
        ],
        breaks: held.map(({ subscription }) => Link.plan(subscription)),
        fix: {
          summary: `Approve the plan, which also applies whatever is due for ${siblings}. To keep it from happening again, put them in separate namespaces.`,
          commands: [approve],
        },
      };
      continue;
    }
    for (const install of waiting) {
      const { subscription, operator } = install;
      yield {
        ...common,
        code: 'olm/awaiting-approval',
        object: refOf(subscription),
        operator,
        // A plan stays Manual after the Subscription that made it so has changed or gone.
        severity: isManual(install) ? 'info' : 'warning',
        summary: `${titleOf(subscription)} waits for approval to ${subscription.status.installedCSV ? 'upgrade to' : 'install'} ${subscription.status.currentCSV}${isManual(install) ? '' : ', though it is Automatic: its plan was made while the namespace had a Manual Subscription'}.`,
        fix: { summary: 'Approve the plan when you want this version.', commands: [approve] },
      };
    }
  }
};
