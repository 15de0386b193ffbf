import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, containersOf, namespaceOf, statusesOf } from '@/lib/snapshot/objects';
import type { Subscription } from '@/lib/snapshot/schemas/olm';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { labelSelector } from '@/lib/snapshot/selectors';
import { present } from '@/lib/text/collections';
import { type Evidence, type Model, once } from '../model';
import { PULL_FAILURE } from '../pods/starting';
import { catalogOf, type Install, installsByNamespace, isWaiting, neediestFirst, planOf, raised } from './installs';

/** Newer versions of OLM report on the Subscription, and older ones on the plan. */
function unpackingOf(model: Model, install: Install) {
  const { subscription } = install;
  const plan = planOf(model, install);
  const lookups = plan?.status.phase === 'Complete' ? [] : (plan?.status.bundleLookups ?? []);
  const image = (lookups.find(({ identifier }) => identifier === subscription.status.currentCSV) ?? lookups[0])?.path;
  const reports = [
    ...subscription.status.conditions.map((condition) => ({ object: subscription, condition })),
    ...(plan
      ? [...lookups.flatMap((lookup) => lookup.conditions), ...plan.status.conditions].map((condition) => ({
          object: plan,
          condition,
        }))
      : []),
  ];
  const failed = reports.find(
    ({ condition: { type, status, reason, message = '' } }) =>
      (status === 'True' && (/^Bundle(Unpack|Lookup)Failed$/.test(type) || reason === 'JobFailed')) ||
      (/bundle unpacking failed/i.test(message) && (status === 'True') !== (type === 'Installed')),
  );
  const report =
    failed ??
    reports.find(
      ({ condition: { type, status } }) => status === 'True' && /^Bundle(Unpacking|LookupPending)$/.test(type),
    );
  return report && { ...report, install, image, hasFailed: failed !== undefined };
}

export const bundleOf = ({ spec }: Workload) => containersOf(spec.template).find(({ name }) => name === 'pull')?.image;

/** An unpack Job is named by a hash, in the catalog's namespace, so it is told by the image that it pulls. */
function jobFor(model: Model, { subscription }: Install, image: string | undefined): Workload | undefined {
  const unfinished = model.view
    .list(Kinds.Job, catalogOf(subscription).namespace)
    .items.filter((job) => bundleOf(job) || 'operatorframework.io/bundle-unpack-ref' in job.metadata.labels)
    .filter((job) => conditionOf(job, 'Complete')?.status !== 'True');
  const pulls = (job: Workload) =>
    containersOf(job.spec.template).some((each) =>
      image ? each.image === image : each.image.includes(subscription.spec.name),
    );
  return unfinished.find(pulls) ?? (unfinished.length === 1 && !image ? unfinished[0] : undefined);
}

/** The Job's pod is deleted at its deadline, and its events outlast it by an hour. */
function pullFailureOf(model: Model, job: Workload): Evidence | undefined {
  const { name, namespace } = job.metadata;
  const { items: pods } = model.view.list(Kinds.Pod, namespace, labelSelector({ 'job-name': name }));
  const event = model.view
    .list(Kinds.Event, namespace)
    .items.find(
      ({ involvedObject, message = '' }) =>
        involvedObject.name.startsWith(name.slice(0, 57)) && /Failed to pull/i.test(message),
    );
  const stuck = pods.flatMap((pod) =>
    statusesOf(pod).flatMap(({ state: { waiting } }) =>
      PULL_FAILURE.test(waiting?.reason ?? '') ? model.fact(pod, `${waiting?.reason}: ${waiting?.message}`) : [],
    ),
  );
  return event ? model.event(event) : stuck[0];
}

/** Like a resolver error, the condition is stamped on every Subscription of the namespace. */
export const unpackFailureIn = once((model, namespace: string) => {
  const reports = neediestFirst(installsByNamespace(model).get(namespace) ?? [])
    .filter((install) => isWaiting(install) || raised(install.subscription, 'BundleUnpackFailed'))
    .map((install) => unpackingOf(model, install))
    .filter(present)
    .map((report) => ({ ...report, job: jobFor(model, report.install, report.image) }));
  const report =
    reports.find(({ job, install }) => job && bundleOf(job)?.includes(install.subscription.spec.name)) ?? reports[0];
  if (!report) return undefined;
  const { job, condition, hasFailed } = report;
  const pullFailure = job && pullFailureOf(model, job);
  const pullError = pullFailure?.text ?? (PULL_FAILURE.test(condition.message ?? '') ? condition.message : undefined);
  const subscriptions = reports.map(({ install }) => install.subscription);
  return hasFailed || pullError ? { ...report, pullFailure, pullError, subscriptions } : undefined;
});

export function unpackFailureOf(model: Model, subscription: Subscription) {
  const failure = unpackFailureIn(model, namespaceOf(subscription));
  return failure?.subscriptions.includes(subscription) ? failure : undefined;
}
