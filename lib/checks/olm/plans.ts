import { type Readings, readFrom } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, type Ref, titleOf } from '@/lib/snapshot/objects';
import type { InstallPlan } from '@/lib/snapshot/schemas/olm';
import { groupBy, type Some } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { allInstalls, type Install, isWaiting, neediestFirst, raised, resubscribe, severityFor } from './installs';

export function planOf(model: Model, { subscription }: Install): InstallPlan | undefined {
  return model.view.find(Kinds.InstallPlan, namespaceOf(subscription), subscription.status.installPlanRef?.name);
}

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

function failureOf(model: Model, plan: InstallPlan | undefined, { subscription }: Install) {
  const stamped = raised(subscription, 'InstallPlanFailed');
  if (!plan) return stamped && { ...stamped, evidence: model.condition(subscription, stamped) };
  const { phase, message, conditions } = plan.status;
  const condition = conditions.find(({ status, message }) => status === 'False' && message);
  if (phase === 'Complete' || (phase !== 'Failed' && !condition && !message)) return undefined;
  return condition
    ? { ...condition, evidence: model.condition(plan, condition) }
    : {
        ...stamped,
        message: message ?? stamped?.message,
        evidence: model.fact(plan, `${phase}: ${message ?? 'no message'}`),
      };
}

const UNLISTABLE = /error listing resources in/;

const READINGS: Readings = [
  [
    UNLISTABLE,
    'OLM cannot list the existing resources to check them',
    'Repair what the message names, such as a conversion webhook',
  ],
  [
    /error validating existing CRs against new CRD's schema/,
    'existing resources do not fit the schema of the new CRD',
    'Correct or delete the resources that the message names',
  ],
  [
    /no longer available|not found on the cluster|api-server resource not found|no matches for kind|could not find the requested resource/,
    'the bundle holds a kind that this cluster does not serve',
    'Install the CRD of that kind, or choose a version of the operator that is made for this Kubernetes',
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
  model: Model,
  message: string,
  retry: string[],
): Pick<Draft, 'code' | 'object' | 'summary' | 'fix'> | undefined {
  const [, name, version] =
    /risk of data loss updating "?([\w.-]+)"?: new CRD removes version (\w+)/.exec(message) ?? [];
  if (!name || !version) return undefined;
  const crd = model.view.find(Kinds.Crd, undefined, name);
  if (crd && !crd.status.storedVersions.includes(version)) return undefined;
  const { kubectl } = model;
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

/** The resource that fails validation, which is where to act, if the message names one. */
function misfit(model: Model, message: string, retry: string[]): Pick<Draft, 'object' | 'fix'> | undefined {
  const [, crd, kind, namespace, name] =
    /new CRD's schema for "([\w.-]+)": .*?(?:new schema for |Kind=)(\w+) "?(?:([\w-]*)\/)?([\w.-]+)/.exec(message) ??
    [];
  if (!crd || !kind || !name || UNLISTABLE.test(message)) return undefined;
  const object = { kind, namespace: namespace || undefined, name };
  return {
    object,
    fix: {
      summary: `Make ${titleOf(object)} fit the new schema, and any others like it. Then have OLM make a new plan: it never retries one that has failed.`,
      commands: [model.kubectl.run(object.namespace, 'edit', `${crd}/${name}`), ...retry],
    },
  };
}

/** The API server's 404 does not say what was not found. The step at which the plan stopped does. */
function unservedStep(plan: InstallPlan | undefined, message: string): string {
  const resource = /could not find the requested resource/.test(message) && plan?.status.plan[0]?.resource;
  return resource ? ` (${resource.kind} in ${[resource.group, resource.version].filter(Boolean).join('/')})` : '';
}

/** A new plan comes when the failed one is gone, unless it got as far as creating its CSV. */
function retryCommands(model: Model, plan: Ref, { subscription, operator }: Install): string[] {
  const stranded = operator.csvs?.find(({ metadata }) => metadata.name === subscription.status.currentCSV);
  return stranded
    ? [model.kubectl.on(stranded, 'delete'), resubscribe(model, subscription)]
    : [model.kubectl.on(plan, 'delete')];
}

export const failedPlans: Check = function* (model) {
  for (const { object, plan, installs } of openPlans(model)) {
    const [first] = installs;
    const failure = failureOf(model, plan, first);
    if (!failure || model.isBroken(Link.plan(first.subscription))) continue;
    const message = failure.message ?? failure.reason ?? '';
    const namespace = object.namespace ?? '';
    const wanted = installs.flatMap(({ subscription }) => subscription.status.currentCSV ?? []);
    const retry = retryCommands(model, object, first);
    const { why, advice = 'Remove what it reports' } = readFrom(READINGS, message) ?? {};
    yield {
      ...(storedVersion(model, message, retry) ?? {
        code: 'olm/plan-failed',
        object,
        summary: `${titleOf(object)} for ${listOf(wanted)} has failed${why ? `, because ${why}${unservedStep(plan, message)}` : ''}: ${excerpt(message, 300)}.`,
        fix: {
          summary: `${advice}, then have OLM make a new plan: it never retries one that has failed.`,
          commands: retry,
        },
        ...misfit(model, message, retry),
      }),
      operator: first.operator,
      severity: severityFor(first.operator),
      since: failure.lastTransitionTime ?? plan?.metadata.creationTimestamp,
      transient: plan !== undefined && plan.status.phase !== 'Failed',
      evidence: [failure.evidence],
      needs: [...needsOf(model, message), ...(/operator ?group/i.test(message) ? [Link.operatorGroup(namespace)] : [])],
      breaks: [
        ...installs.map(({ subscription }) => Link.plan(subscription)),
        ...wanted.map((csv) => Link.installation(namespace, csv)),
      ],
    };
  }
};
