import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Csv } from '@/lib/snapshot/schemas/olm';
import { sortBy } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import type { Check } from '../finding';
import { Link } from '../links';
import { isUnready, unreadySince } from './csvs';
import { allCsvs, resubscribe, severityFor } from './installs';

type Requirement = Csv['status']['requirementStatus'][number];

function needsNewerCluster({ message }: Requirement): boolean {
  return /minKubeVersion/.test(message ?? '');
}

function describeRequirement(requirement: Requirement): string {
  const { group, version, kind, name, status, message } = requirement;
  if (!name) return `the cluster does not serve ${kind} (${group}/${version})`;
  if (needsNewerCluster(requirement)) return `it needs a newer Kubernetes (${excerpt(message?.replace(/^.*?: /, ''))})`;
  if (/not served/.test(message ?? '')) return `${kind} ${name} does not serve the version that it needs`;
  if (status === 'NotPresent') return `${kind} ${name} does not exist`;
  if (kind === 'ServiceAccount' && /policy rule/i.test(message ?? ''))
    return `ServiceAccount ${name} lacks the rights that it asks for`;
  return `${kind} ${name} is not as it requires (${excerpt(message ?? status, 120)})`;
}

function needsOfRequirement({ kind, name }: Requirement): Link[] {
  const [first, ...group] = name.split('.');
  return kind === 'APIService' ? [Link.api(`${group.join('.')}/${first}`)] : [];
}

export const unmetRequirements: Check = function* (model) {
  for (const { csv, operator } of allCsvs(model)) {
    // OLM creates a bundle's accounts and rights last, so they are unmet whenever anything before them is.
    const unmet = sortBy(
      csv.status.requirementStatus.filter(({ status }) => status !== 'Present'),
      ({ kind }) => kind === 'ServiceAccount',
      ({ status }) => status !== 'NotPresent',
      ({ name }) => name,
    );
    const [first] = unmet;
    if (!first || !isUnready(csv) || !/^Requirements/.test(csv.status.reason ?? '')) continue;
    const real = unmet.filter(({ kind }) => (kind === 'ServiceAccount') === (first.kind === 'ServiceAccount'));
    const { subscription } = operator;
    const isOwn =
      first.kind === 'ServiceAccount' ||
      csv.spec.customresourcedefinitions.owned.some(({ name }) => name === first.name);
    yield {
      code: 'olm/requirement-unmet',
      object: refOf(csv),
      operator,
      severity: severityFor(operator),
      summary: `${titleOf(csv)} cannot be installed: ${listOf(real.map(describeRequirement))}.`,
      since: unreadySince(csv),
      transient: true,
      evidence: unmet.slice(0, 8).map(({ kind, name, status, message, dependents }) => {
        const rules = dependents.filter((each) => each.status !== 'Satisfied').map((each) => each.message ?? '');
        return model.fact(csv, `${kind} ${name}: ${status}. ${message ?? ''} ${listOf(rules)}`.trim());
      }),
      needs: [
        Link.installation(namespaceOf(csv), csv.metadata.name),
        Link.sight(Kinds.Subscription, namespaceOf(csv)),
        Link.sight(Kinds.InstallPlan, namespaceOf(csv)),
        ...real.flatMap(needsOfRequirement),
      ],
      breaks: [
        Link.object(csv),
        ...operator.crdGroups.filter(() => isOwn && first.kind !== 'ServiceAccount').map(Link.crdGroup),
      ],
      fix: isOwn
        ? {
            summary:
              'Its own bundle should have created that. Put it back, or reinstall: delete the CSV and make the Subscription again. Custom resources stay.',
            commands: subscription
              ? [model.kubectl.on(csv, 'delete'), resubscribe(model, subscription)]
              : [model.kubectl.on(csv, 'describe')],
          }
        : {
            summary: real.some(needsNewerCluster)
              ? 'Upgrade the cluster, or subscribe to an older version that fits it.'
              : 'Provide what it requires, or choose a version that fits this cluster. OLM then goes on by itself.',
            commands: [model.kubectl.on(csv, 'describe')],
          },
    };
  }
};
