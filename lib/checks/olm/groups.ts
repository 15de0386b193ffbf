import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Csv, OperatorGroup } from '@/lib/snapshot/schemas/olm';
import { isEmptySelector } from '@/lib/snapshot/selectors';
import { groupBy, type Some, sortBy } from '@/lib/text/collections';
import { shellQuote } from '@/lib/text/shell';
import { earliest } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { severityFor } from './installs';

type Fault = Pick<Draft, 'code' | 'object' | 'summary' | 'since' | 'evidence' | 'fix'>;

/** The reasons with which a CSV blames its OperatorGroup. */
export const GROUP_REASON = /^(No|TooMany|Unsupported)OperatorGroups?$|^NoTargetNamespaces$/;

const supportedModes = ({ spec }: Csv) =>
  spec.installModes.filter(({ supported }) => supported).map(({ type }) => type);

/** The install modes that a CSV must support in this group. Undefined where the group selects no namespace. */
function modesAskedBy(group: OperatorGroup): string[] | undefined {
  const { targetNamespaces, selector } = group.spec;
  const selects = targetNamespaces.length === 0 && selector && !isEmptySelector(selector);
  const targets = selects ? group.status.namespaces : targetNamespaces;
  if (targets.length === 0 || targets.includes(''))
    return selects && targets.length === 0 ? undefined : ['AllNamespaces'];
  const own = targets.includes(namespaceOf(group)) ? ['OwnNamespace'] : [];
  return targets.length > 1 ? ['MultiNamespace', ...own] : [own[0] ?? 'SingleNamespace'];
}

function csvEvidence(model: Model, csvs: Csv[]) {
  return csvs.slice(0, 3).map((csv) => model.fact(csv, `${csv.status.reason}: ${csv.status.message}`));
}

function missing(model: Model, namespace: string, operators: Operator[], csvs: Csv[]): Fault | undefined {
  const waiting = operators.filter(({ subscription, csvs }) => subscription?.metadata.uid && !csvs?.length);
  if (csvs.length === 0 && waiting.length === 0) return undefined;
  const onlyOwn = csvs.some((csv) => !supportedModes(csv).includes('AllNamespaces'));
  const manifest = {
    apiVersion: 'operators.coreos.com/v1',
    kind: Kinds.OperatorGroup.kind,
    metadata: { name: namespace },
    spec: onlyOwn ? { targetNamespaces: [namespace] } : {},
  };
  return {
    code: 'olm/operator-group-missing',
    object: { kind: Kinds.Namespace.kind, name: namespace },
    summary: `Namespace ${namespace} has no OperatorGroup, so OLM does not install ${listOf(operators.map(({ name }) => name))} there.`,
    since: earliest([
      ...csvs.map(({ status }) => status.lastTransitionTime),
      ...waiting.map(({ subscription }) => subscription?.metadata.creationTimestamp),
    ]),
    evidence: [
      {
        source: `OperatorGroups in ${namespace}`,
        text: 'There is none.',
        command: model.kubectl.run(namespace, 'get', 'operatorgroups'),
      },
      ...csvEvidence(model, csvs),
    ],
    fix: {
      summary: `Create one. This one has the operator watch ${onlyOwn ? 'its own namespace' : 'all namespaces; set spec.targetNamespaces if it does not support that'}.`,
      commands: [`echo ${shellQuote(JSON.stringify(manifest))} | ${model.kubectl.run(namespace, 'create', '-f', '-')}`],
    },
  };
}

function doubled(model: Model, groups: OperatorGroup[], operators: Operator[], csvs: Csv[]): Fault {
  const [first, extra, ...more] = groups as [OperatorGroup, OperatorGroup, ...OperatorGroup[]];
  return {
    code: 'olm/operator-group-doubled',
    object: refOf(extra),
    summary: `Namespace ${namespaceOf(first)} has ${groups.length} OperatorGroups (${listOf(groups.map(({ metadata }) => metadata.name))}), and OLM needs exactly one to install or manage ${listOf(operators.map(({ name }) => name))}.`,
    since: extra.metadata.creationTimestamp,
    evidence: [
      ...groups.map((group) =>
        model.fact(
          group,
          `Targets: ${listOf(group.spec.targetNamespaces) || (group.spec.selector ? 'by selector' : 'all namespaces')}.`,
        ),
      ),
      ...csvEvidence(model, csvs),
    ],
    fix: {
      summary: `Keep one. These commands keep ${first.metadata.name}, the oldest: check first that its targets are the ones you want.`,
      commands: [extra, ...more].map((group) => model.kubectl.on(group, 'delete')),
      edits: extra,
    },
  };
}

function unfit(model: Model, group: OperatorGroup, csvs: Csv[]): Fault | undefined {
  const asked = modesAskedBy(group);
  const lacking = (csv: Csv) => asked?.filter((mode) => !supportedModes(csv).includes(mode)) ?? ['any'];
  const misfits = csvs.filter((csv) => lacking(csv).length > 0);
  const [csv] = misfits;
  if (!csv) return undefined;
  const modes = supportedModes(csv);
  const targets = modes.includes('AllNamespaces')
    ? null
    : modes.includes('OwnNamespace')
      ? [namespaceOf(group)]
      : undefined;
  return {
    code: 'olm/operator-group-unfit',
    object: refOf(group),
    summary: asked
      ? `${titleOf(group)} asks for install mode ${listOf(lacking(csv))}, which ${csv.metadata.name} does not support: it offers ${listOf(modes) || 'none'}.`
      : `The selector of ${titleOf(group)} matches no namespace, so ${csv.metadata.name} has nothing to watch.`,
    since: csv.status.lastTransitionTime,
    evidence: csvEvidence(model, misfits),
    fix: {
      summary: `Make the OperatorGroup target ${targets === null ? 'all namespaces' : targets ? 'its own namespace' : 'namespaces that the operator supports'}. That changes what every operator in ${namespaceOf(group)} watches; to avoid it, install this one in a namespace of its own.`,
      commands: [
        targets === undefined
          ? model.kubectl.on(group, 'edit')
          : model.kubectl.merge(group, { spec: { targetNamespaces: targets, selector: null } }),
      ],
      edits: group,
    },
  };
}

function withoutAccount(model: Model, group: OperatorGroup): Fault | undefined {
  const name = group.spec.serviceAccountName;
  if (!name || model.view.get(Kinds.ServiceAccount, namespaceOf(group), name).state !== 'absent') return undefined;
  return {
    code: 'olm/installer-account-missing',
    object: { kind: Kinds.ServiceAccount.kind, namespace: namespaceOf(group), name },
    summary: `${titleOf(group)} has OLM install as ServiceAccount ${name}, which does not exist.`,
    since: lastEdited(group),
    evidence: [model.fact(group, `spec.serviceAccountName: ${name}`)],
    fix: {
      summary:
        'Create it, with the rights to create everything in the bundles, or take its name out of the OperatorGroup.',
      commands: [model.kubectl.run(namespaceOf(group), 'create', 'serviceaccount', name)],
    },
  };
}

/** Judged from the groups themselves: a Subscription shows no error for any of this. */
export const operatorGroups: Check = function* (model) {
  const managed = model.inventory.operators.filter(({ subscription, csvs }) => subscription || csvs?.length);
  for (const [namespace, operators] of groupBy(managed, ({ namespace }) => namespace)) {
    const { items, unread } = model.view.list(Kinds.OperatorGroup, namespace);
    const groups = sortBy(
      items,
      ({ metadata }) => metadata.creationTimestamp ?? '',
      ({ metadata }) => metadata.name,
    );
    const csvs = operators
      .flatMap((operator) => operator.csvs ?? [])
      .filter(({ status }) => GROUP_REASON.test(status.reason ?? ''));
    const [group, second] = groups;
    const fault = second
      ? doubled(model, groups, operators, csvs)
      : group
        ? (withoutAccount(model, group) ?? unfit(model, group, csvs))
        : !unread && missing(model, namespace, operators, csvs);
    if (!fault) continue;
    const struck = operators.filter(
      (each) => fault.code !== 'olm/operator-group-unfit' || each.csvs?.some((csv) => csvs.includes(csv)),
    );
    const [only, another] = struck as Some<Operator>;
    yield {
      ...fault,
      operator: another ? undefined : only,
      severity: severityFor(...struck),
      transient: true,
      breaks: [
        ...csvs.map((csv) => Link.installation(namespace, csv.metadata.name)),
        ...(fault.code === 'olm/operator-group-unfit' ? [] : [Link.operatorGroup(namespace)]),
      ],
    };
  }
};
