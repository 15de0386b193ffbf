import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, namespaceOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import type { InstallPlan } from '@/lib/snapshot/schemas/olm';
import { groupBy, type Some } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import {
  allInstalls,
  type Install,
  installsByNamespace,
  isWaiting,
  neediestFirst,
  raised,
  resubscribe,
  severityFor,
} from './installs';

export function planOf(scene: Scene, { subscription }: Install): InstallPlan | undefined {
  return scene.view.find(Kinds.InstallPlan, namespaceOf(subscription), subscription.status.installPlanRef?.name);
}

/** `AtLatestKnown` says only that the CSV was created. */
function isUnfinished(install: Install): boolean {
  const csv = install.operator.csvs?.find(({ metadata }) => metadata.name === install.subscription.status.currentCSV);
  return isWaiting(install) || csv?.status.phase !== 'Succeeded';
}

/** OLM keeps old plans, so only those count that a Subscription points at and still waits for. */
function openPlans(scene: Scene): { object: Ref; plan?: InstallPlan; installs: Some<Install> }[] {
  const open = neediestFirst(allInstalls(scene)).filter(
    (each) => each.subscription.status.installPlanRef && isUnfinished(each),
  );
  const planRef = ({ subscription: { metadata, status } }: Install) => ({
    kind: Kinds.InstallPlan.kind,
    namespace: metadata.namespace,
    name: status.installPlanRef?.name ?? '',
  });
  return [...groupBy(open, (install) => titleOf(planRef(install))).values()].map((installs) => ({
    object: planRef(installs[0]),
    plan: planOf(scene, installs[0]),
    installs,
  }));
}

function failureOf(scene: Scene, plan: InstallPlan | undefined, { subscription }: Install) {
  const stamped = raised(subscription, 'InstallPlanFailed');
  if (!plan) return stamped && { ...stamped, evidence: scene.condition(subscription, stamped) };
  const { phase, message, conditions } = plan.status;
  const condition = conditions.find(({ status, message }) => status === 'False' && message);
  if (phase === 'Complete' || (phase !== 'Failed' && !condition && !message)) return undefined;
  return condition
    ? { ...condition, evidence: scene.condition(plan, condition) }
    : {
        ...stamped,
        message: message ?? stamped?.message,
        evidence: scene.fact(plan, `${phase}: ${message ?? 'no message'}`),
      };
}

const READINGS: [RegExp, string, string][] = [
  [
    /error validating existing CRs against new CRD's schema/,
    'existing resources do not fit the schema of the new CRD',
    'Correct or delete the resources that the message names',
  ],
  [
    /no longer available|not found on the cluster|api-server resource not found|no matches for kind/,
    'the bundle holds a kind that this cluster does not serve',
    'Install that API, or choose a version of the operator that is made for this Kubernetes',
  ],
  [
    /is forbidden|attempting to grant RBAC/,
    'OLM is not allowed to create one of its objects',
    "Give the OperatorGroup's ServiceAccount that right, or lift the policy that refuses it",
  ],
  [
    /is invalid/,
    'the API server rejects one of its objects as invalid',
    'Move to a version of the bundle, or of OLM, without this fault',
  ],
  [/operator ?group/i, 'it found no single OperatorGroup to install under', 'See that the namespace has exactly one'],
];

function storedVersion(
  scene: Scene,
  message: string,
  retry: string[],
): Pick<Draft, 'code' | 'object' | 'summary' | 'fix'> | undefined {
  const [, name, version] =
    /risk of data loss updating "?([\w.-]+)"?: new CRD removes version (\w+)/.exec(message) ?? [];
  if (!name || !version) return undefined;
  const crd = scene.view.find(Kinds.Crd, undefined, name);
  if (crd && !crd.status.storedVersions.includes(version)) return undefined;
  const { kubectl } = scene;
  const object = { kind: Kinds.Crd.kind, name };
  const storage = crd?.spec.versions.find((each) => each.storage && each.name !== version)?.name;
  const patch = JSON.stringify({
    status: { storedVersions: crd?.status.storedVersions.filter((each) => each !== version) },
  });
  return {
    code: 'olm/stored-version',
    object,
    summary: `${titleOf(object)} still lists ${version} in storedVersions, and the new bundle drops that version, so OLM refuses the upgrade.`,
    fix: storage
      ? {
          summary: `Rewrite every resource so that it is stored as ${storage}, and only then take ${version} out of storedVersions: in the other order data is lost. Then have OLM make a new plan.`,
          commands: [
            `${kubectl.run(undefined, 'get', name, '-A', '-o', 'json')} | ${kubectl.run(undefined, 'replace', '-f', '-')}`,
            kubectl.on(object, 'patch', '--subresource=status', '--type=merge', '-p', patch),
            ...retry,
          ],
        }
      : {
          summary: `Upgrade first to a release that serves ${version} and stores a newer version. Then rewrite every resource, take ${version} out of storedVersions, and have OLM make a new plan.`,
          commands: [kubectl.show(object), ...retry],
        },
  };
}

/** A new plan comes when the failed one is gone, unless it got as far as creating its CSV. */
function retryCommands(scene: Scene, plan: Ref, { subscription, operator }: Install): string[] {
  const stranded = operator.csvs?.find(({ metadata }) => metadata.name === subscription.status.currentCSV);
  return stranded
    ? [scene.kubectl.on(stranded, 'delete'), resubscribe(scene, subscription)]
    : [scene.kubectl.on(plan, 'delete')];
}

export const failedPlans: Check = function* (scene) {
  for (const { object, plan, installs } of openPlans(scene)) {
    const [first] = installs;
    const failure = failureOf(scene, plan, first);
    if (!failure || scene.isBroken(Link.plan(first.subscription))) continue;
    const message = failure.message ?? failure.reason ?? '';
    const namespace = object.namespace ?? '';
    const wanted = installs.flatMap(({ subscription }) => subscription.status.currentCSV ?? []);
    const retry = retryCommands(scene, object, first);
    const [, why, advice = 'Remove what it reports'] = READINGS.find(([pattern]) => pattern.test(message)) ?? [];
    yield {
      ...(storedVersion(scene, message, retry) ?? {
        code: 'olm/plan-failed',
        object,
        summary: `${titleOf(object)} for ${listOf(wanted)} has failed${why ? `, because ${why}` : ''}: ${excerpt(message, 300)}.`,
        fix: {
          summary: `${advice}, then have OLM make a new plan: it never retries one that has failed.`,
          commands: retry,
        },
      }),
      operator: first.operator,
      severity: severityFor(first.operator),
      since: failure.lastTransitionTime ?? plan?.metadata.creationTimestamp,
      transient: plan !== undefined && plan.status.phase !== 'Failed',
      evidence: [failure.evidence],
      needs: [...needsOf(scene, message), ...(/operator ?group/i.test(message) ? [Link.operatorGroup(namespace)] : [])],
      breaks: [
        ...installs.map(({ subscription }) => Link.plan(subscription)),
        ...wanted.map((csv) => Link.installation(namespace, csv)),
      ],
    };
  }
};

const isManual = ({ subscription }: Install) => subscription.spec.installPlanApproval === 'Manual';

/** Whether a Subscription waits for a person to approve its plan. */
export function awaitsApproval(scene: Scene, install: Install): boolean {
  const plan = planOf(scene, install);
  const asksForIt = plan
    ? plan.spec.approval === 'Manual' && !plan.spec.approved && plan.status.phase !== 'Failed'
    : conditionOf(install.subscription, 'InstallPlanPending')?.reason === 'RequiresApproval';
  return asksForIt && isWaiting(install);
}

export const approvals: Check = function* (scene) {
  for (const { object, plan, installs } of openPlans(scene)) {
    const waiting = installs.filter(
      (each) => awaitsApproval(scene, each) && !scene.isBroken(Link.plan(each.subscription)),
    );
    const held = waiting.filter((install) => !isManual(install));
    const manual = (installsByNamespace(scene).get(object.namespace ?? '') ?? []).filter(isManual);
    const approve = scene.kubectl.merge(object, { spec: { approved: true } });
    const covers = listOf(plan?.spec.clusterServiceVersionNames ?? [], 8);
    const common = {
      since: plan?.metadata.creationTimestamp,
      evidence: [
        {
          source: titleOf(object),
          text: `Manual and not approved. ${covers && `It installs ${covers}.`}`.trim(),
          command: scene.kubectl.show(object),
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
          ...manual.map(({ subscription }) => scene.fact(subscription, 'installPlanApproval: Manual')),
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
