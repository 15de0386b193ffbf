import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, containersOf, namespaceOf, refOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { labelSelector } from '@/lib/snapshot/selectors';
import { present } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import type { Check, Evidence } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { PULL_FAILURE, readPullError } from '../workload/starting';
import {
  catalogOf,
  type Install,
  installsByNamespace,
  isWaiting,
  neediestFirst,
  raised,
  severityFor,
} from './installs';
import { planOf } from './plans';
import { sourceLinks } from './sources';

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

const bundleOf = ({ spec }: Workload) => containersOf(spec.template).find(({ name }) => name === 'pull')?.image;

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

export const failedUnpacking: Check = function* (model) {
  const { kubectl } = model;
  for (const installs of installsByNamespace(model).values()) {
    // Like a resolver error, the condition is stamped on every Subscription of the namespace.
    const reports = neediestFirst(installs)
      .filter((install) => isWaiting(install) || raised(install.subscription, 'BundleUnpackFailed'))
      .map((install) => unpackingOf(model, install))
      .filter(present)
      .map((report) => ({ ...report, job: jobFor(model, report.install, report.image) }));
    const isItsOwn = ({ job, install }: (typeof reports)[number]) =>
      job && bundleOf(job)?.includes(install.subscription.spec.name);
    const report = reports.find(isItsOwn) ?? reports[0];
    if (!report) continue;
    const { install, condition, job, hasFailed } = report;
    const { subscription, operator } = install;
    const pullFailure = job && pullFailureOf(model, job);
    const cannotPull =
      pullFailure?.text ?? (/ErrImagePull|ImagePullBackOff/.test(condition.message ?? '') && condition.message);
    if (!hasFailed && !cannotPull) continue;

    const image = report.image ?? (job && bundleOf(job));
    const { why, advice } = readPullError(cannotPull || '');
    const cause = cannotPull
      ? `its Job cannot pull ${image ?? 'the bundle image'}${why}`
      : /DeadlineExceeded/.test(`${condition.reason} ${condition.message}`)
        ? `its Job ran out of time, most often because it cannot pull ${image ?? 'the bundle image'}`
        : excerpt(condition.message ?? condition.reason);
    const catalogNamespace = catalogOf(subscription).namespace;
    const plan = planOf(model, install);
    yield {
      code: 'olm/unpack-failed',
      object: refOf(job ?? subscription),
      operator,
      severity: severityFor(operator),
      likely: !cannotPull,
      summary: `OLM cannot unpack the bundle for ${titleOf(subscription)}: ${cause}.`,
      since: job?.metadata.creationTimestamp ?? condition.lastTransitionTime,
      transient: !hasFailed,
      evidence: [model.condition(report.object, condition), ...(pullFailure ? [pullFailure] : [])],
      needs: condition.reason === 'CatalogSourceMissing' ? sourceLinks(subscription) : [],
      breaks: reports.map((each) => Link.plan(each.install.subscription)),
      fix: {
        summary: `${advice} A cluster without internet access needs the bundle image mirrored. Then delete the Job and the ConfigMap of the same name: OLM does not retry a failed Job.`,
        commands: [
          job
            ? kubectl.run(namespaceOf(job), 'delete', 'job,configmap', job.metadata.name, '--ignore-not-found')
            : kubectl.run(catalogNamespace, 'get', 'jobs', '-o', 'wide'),
          ...(plan?.status.phase === 'Failed' ? [kubectl.on(plan, 'delete')] : []),
        ],
      },
    };
  }
};
