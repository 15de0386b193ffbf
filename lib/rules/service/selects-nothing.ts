import type { Backend } from '@/lib/discovery/backends';
import type { Fix } from '@/lib/fixes/fix';
import { unregister } from '@/lib/fixes/registrations';
import type { Model } from '@/lib/model/model';
import type { EmptyService } from '@/lib/model/webhooks/services';
import { keyOf, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { formatSelector, labelSelector } from '@/lib/snapshot/selectors';
import { sortBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { emptyService, endpointsEvidence, onEmptyServices } from './_empty';

/** The workload that the Service was probably made for: its operator's, or else the one with most of its labels. */
function workloadMeantBy(model: Model, { service, operator }: EmptyService): Workload | undefined {
  const near = model.inventory.workloads.in(namespaceOf(service));
  const own = operator?.workloads.filter((workload) => near.includes(workload)) ?? [];
  if (operator) return own.find(({ metadata }) => /webhook/.test(metadata.name)) ?? own[0];
  const likeness = ({ metadata, spec }: Workload) =>
    Object.entries(service.spec.selector).filter(([key, value]) => spec.template.metadata.labels[key] === value)
      .length + Number(metadata.name === service.metadata.name);
  return sortBy(
    near.filter((each) => likeness(each) > 0),
    (each) => -likeness(each),
    keyOf,
  )[0];
}

/** Selector keys that no pod template has, beside others that match. A controller sets such labels, as on a database's primary. */
function runtimeLabelsOf({ spec: { selector } }: Service, { spec: { template } }: Workload): string[] {
  const { labels } = template.metadata;
  const unmatched = Object.keys(selector).filter((key) => labels[key] !== selector[key]);
  return unmatched.some((key) => key in labels) ? [] : unmatched;
}

function fixFor(model: Model, service: Service, backend: Backend | undefined, meant: Workload | undefined): Fix {
  const { kubectl } = model;
  const list = kubectl.run(namespaceOf(service), 'get', 'deployments,statefulsets,daemonsets,pods', '--show-labels');
  if (!meant) {
    const removal = backend && unregister(model, backend);
    return {
      summary: `Restore the workload behind it${removal ? ` or, if that was removed on purpose, ${removal.summary}` : '.'}`,
      commands: [list, ...(removal?.commands ?? [])],
    };
  }
  const runtimeLabels = backend ? [] : runtimeLabelsOf(service, meant);
  if (runtimeLabels.length > 0)
    return {
      summary: `Find why no pod of ${titleOf(meant)} has the label ${listOf(runtimeLabels)}. A controller may set that on the leader alone, and a wider selector would then send requests to the other pods too.`,
      commands: [list],
    };
  return {
    summary: `If ${titleOf(meant)} is what serves it, select its pods. If its server was a workload of its own, restore that.`,
    commands: [
      kubectl.jsonPatch(service, [{ op: 'add', path: '/spec/selector', value: meant.spec.selector.matchLabels }]),
    ],
    edits: service,
  };
}

export default defineRule({
  code: 'service/selects-nothing',
  signal: 'webhooks',
  docs: {
    title: 'The Service selects no pod',
    meaning: 'No pod and no workload has the labels in its selector: the labels changed, or the workload was removed.',
    impact: 'Every webhook, API and other client of this Service fails.',
    decided:
      "The selector is matched against the namespace's pods and pod templates. Lists cannot prove that nothing is there, so no command that deletes is given.",
    fix: 'Correct the selector, restore the workload, or remove the registration.',
  },
  ...onEmptyServices,

  check(subject, model) {
    const { selectsNothing, service, backend, operator } = subject;
    if (!selectsNothing) return undefined;
    const meant = backend && !operator ? undefined : workloadMeantBy(model, subject);
    return {
      ...emptyService(subject),
      object: refOf(backend && !meant ? backend.registrations[0].object : service),
      meant,
    };
  },

  describe({ service, backend, meant }, model) {
    const selector = formatSelector(labelSelector(service.spec.selector)) || 'none';
    return {
      headline: `${service.metadata.name}: the Service selects no pod`,
      summary: `${titleOf(service)} selects no pod: no workload has the labels ${selector}.`,
      evidence: [
        endpointsEvidence(model, service),
        ...(meant
          ? [model.fact(meant, `Its pods have ${formatSelector(labelSelector(meant.spec.template.metadata.labels))}.`)]
          : []),
      ],
      fix: fixFor(model, service, backend, meant),
    };
  },
});
