import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { allComplaints, logEvidence, persists } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';

function pluralOf(kind: string): string {
  return kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(s|x|ch|sh)$/, '$1e')
    .concat('s');
}

export const missingCrd: Check = function* (model) {
  for (const complaint of allComplaints(model)) {
    const { meaning, operator, workload, signature, killed } = complaint;
    if (meaning?.type !== 'missing-kind' || !persists(complaint)) continue;
    const { kind, plural, group, version } = meaning;
    const crds = model.view.list(Kinds.Crd);
    const crd = crds.items.find(
      ({ spec }) => spec.group === group && (kind ? spec.names.kind === kind : !plural || spec.names.plural === plural),
    );
    const isServed = crd?.spec.versions.some(({ name, served }) => served !== false && (version ?? name) === name);
    if (isServed || model.view.list(Kinds.ApiService).items.some(({ spec }) => spec.service && spec.group === group))
      continue;
    const what = `${kind ?? plural ?? 'the kinds'} in ${[group, version].filter(Boolean).join('/')}`;
    const isBuiltIn =
      !group.includes('.') ||
      (/^[a-z.]+\.k8s\.io$/.test(group) &&
        /beta|alpha/.test(version ?? '') &&
        !/gateway|snapshot|autoscaling/.test(group));
    const object = {
      kind: Kinds.Crd.kind,
      name: crd?.metadata.name ?? [plural ?? (kind && pluralOf(kind)), group].filter(Boolean).join('.'),
    };
    // Many operators probe for optional kinds, and carry on without them.
    const isRequired = killed || /should be installed|Reconciler error|failed to (list|watch)/i.test(signature.message);
    const state = isBuiltIn
      ? 'this version of Kubernetes no longer serves it'
      : crd
        ? 'its CRD does not serve that version'
        : 'no CRD defines it';
    yield {
      code: 'reconcile/crd-missing',
      // A built-in kind has no CRD: it is the operator that must change.
      object: isBuiltIn ? refOf(workload) : object,
      variant: isBuiltIn ? object.name : undefined,
      operator,
      severity: killed ? 'critical' : isRequired ? 'warning' : 'info',
      likely: crds.unread !== undefined,
      summary: `${titleOf(workload)} needs ${what}, and ${state}.`,
      since: signature.first,
      transient: !killed,
      evidence: [
        logEvidence(model, complaint),
        {
          source: isBuiltIn ? 'API discovery' : titleOf(object),
          text: crds.unread
            ? 'CRDs could not be read.'
            : crd
              ? `It has ${crd.spec.versions.map(({ name }) => name).join(', ')}.`
              : 'Not found.',
          command: model.kubectl.run(undefined, 'api-resources', `--api-group=${group}`),
        },
      ],
      breaks: [Link.crdGroup(group), ...(isRequired ? [Link.working(workload)] : [])],
      fix: {
        summary: isBuiltIn
          ? 'Upgrade the operator to a version made for this Kubernetes.'
          : `Apply the CRDs of the version that runs${operator.version ? ` (${operator.version})` : ''}. Helm does not add or update the CRDs in a chart's crds folder on upgrade.`,
        commands: [model.kubectl.run(undefined, 'api-resources', `--api-group=${group}`)],
      },
    };
  }
};
