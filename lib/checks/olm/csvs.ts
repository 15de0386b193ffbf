import type { Operator } from '@/lib/discovery/inventory';
import { namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Csv } from '@/lib/snapshot/schemas/olm';
import { sortBy } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Evidence } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { GROUP_REASON } from './groups';
import { allCsvs, olmControllers, resubscribe, severityFor } from './installs';
import { clausesOf } from './resolver';
import { hearsayAbout, testimonyAbout } from './testimony';

type Requirement = Csv['status']['requirementStatus'][number];

const AT_REST = ['Succeeded', 'Replacing', 'Deleting'];

const READINGS: [RegExp, string, string][] = [
  [
    /InterOperatorGroupOwnerConflict/,
    'an operator in another namespace provides the same APIs for some of the same namespaces',
    'Uninstall one of the two, or keep their target namespaces apart.',
  ],
  [/OwnerConflict/, 'another CSV in the namespace owns one of its APIs', 'Delete the CSV that should not be there.'],
  [
    /CannotModifyStatic/,
    "its OperatorGroup has a fixed list of APIs, without this operator's",
    'Install it in another namespace.',
  ],
  [
    /OperatorConditionNotUpgradeable/,
    'the running version has declared itself not upgradeable',
    'Let it finish what it is doing, or overrule it with spec.overrides in its OperatorCondition.',
  ],
  [
    /InvalidInstallStrategy|InvalidInstallModes|InvalidWebhookDescription/,
    'the CSV itself is not valid',
    'Choose another version, and tell its authors.',
  ],
  [
    GROUP_REASON,
    'OLM finds no OperatorGroup that fits it',
    'See that its namespace has exactly one OperatorGroup, with targets that it supports.',
  ],
  [
    /field is immutable/,
    'its Deployment changes a field that cannot be changed',
    'Delete the Deployment: OLM creates it anew.',
  ],
  [/InstallComponentFailed/, 'OLM cannot create one of its objects', 'Remove what the message reports.'],
  [/APIService/, 'an API that it serves is not available', 'Look at its APIService, and the pods behind it.'],
  [
    /InstallWaiting|InstallSucceeded|InstallCheckFailed|ComponentUnhealthy|NeedsReinstall/,
    'its Deployment does not become ready',
    'Look at its Deployment and pods.',
  ],
];

/** A manifest that was never applied has no phase for a good reason. */
function isUnready({ status, metadata }: Csv): boolean {
  return status.phase ? !AT_REST.includes(status.phase) : metadata.uid !== undefined;
}

/** A broken CSV cycles through its phases, so it is timed from when it last left Succeeded. */
function unreadySince({ status, metadata }: Csv): string | undefined {
  const afterSuccess = status.conditions.findLastIndex(({ phase }) => phase === 'Succeeded') + 1;
  return status.conditions[afterSuccess]?.lastTransitionTime ?? status.lastTransitionTime ?? metadata.creationTimestamp;
}

function phaseEvidence(scene: Scene, csv: Csv): Evidence {
  const { phase = 'No phase', reason, message } = csv.status;
  return scene.fact(csv, `${phase}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`);
}

function readingOf({ status }: Csv): { why?: string; advice?: string } {
  if (!status.phase) return { why: 'OLM has not looked at it', advice: "Check that OLM's own operator runs." };
  const [, why, advice] =
    READINGS.find(
      ([pattern]) =>
        pattern.test(status.reason ?? '') || (pattern.source.includes(' ') && pattern.test(status.message ?? '')),
    ) ?? [];
  return { why, advice };
}

/** What would explain that a CSV does not succeed. */
function needsOfCsv(scene: Scene, csv: Csv, { workloads, backends }: Operator): Link[] {
  const { phase, reason = '', message = '' } = csv.status;
  if (!phase) return olmControllers(scene, 'olm-operator').map(Link.working);
  const installation = [Link.installation(namespaceOf(csv), csv.metadata.name), Link.object(csv)];
  if (GROUP_REASON.test(reason) || /OwnerConflict|Invalid|Requirements|NotUpgradeable/.test(reason))
    return installation;
  return [
    ...installation,
    ...workloads.flatMap((workload) => [Link.running(workload), Link.replicas(workload)]),
    ...needsOf(scene, message),
    ...(/api ?service|webhook/i.test(`${reason} ${message}`) ? backends.map(({ key }) => Link.backend(key)) : []),
  ];
}

function describeRequirement({ kind, name, status, message }: Requirement): string {
  if (status === 'NotPresent' && !/not served/.test(message ?? '')) return `${kind} ${name} does not exist`;
  if (kind === 'ServiceAccount' && /policy rule/i.test(message ?? ''))
    return `ServiceAccount ${name} lacks the rights that it asks for`;
  return `${kind} ${name} is not as it requires (${excerpt(message ?? status, 120)})`;
}

function needsOfRequirement({ kind, name }: Requirement): Link[] {
  const [first, ...group] = name.split('.');
  return kind === 'APIService' ? [Link.api(`${group.join('.')}/${first}`)] : [];
}

export const unmetRequirements: Check = function* (scene) {
  for (const { csv, operator } of allCsvs(scene)) {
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
        return scene.fact(csv, `${kind} ${name}: ${status}. ${message ?? ''} ${listOf(rules)}`.trim());
      }),
      needs: [Link.installation(namespaceOf(csv), csv.metadata.name), ...real.flatMap(needsOfRequirement)],
      breaks: [
        Link.object(csv),
        ...operator.crdGroups.filter(() => isOwn && first.kind !== 'ServiceAccount').map(Link.crdGroup),
      ],
      fix: isOwn
        ? {
            summary:
              'Its own bundle should have created that. Put it back, or reinstall: delete the CSV and make the Subscription again. Custom resources stay.',
            commands: subscription
              ? [scene.kubectl.on(csv, 'delete'), resubscribe(scene, subscription)]
              : [scene.kubectl.on(csv, 'describe')],
          }
        : {
            summary:
              'Provide what it requires, or choose a version that fits this cluster. OLM then goes on by itself.',
            commands: [scene.kubectl.on(csv, 'describe')],
          },
    };
  }
};

/** The version that an unready CSV is to replace, and that OLM keeps until it succeeds. */
function predecessorOf(csv: Csv, { csvs = [] }: Operator): Csv | undefined {
  return csvs.find(
    (other) => other !== csv && (other.status.phase === 'Replacing' || other.metadata.name === csv.spec.replaces),
  );
}

function conflictEvidence(scene: Scene, old: Csv): Evidence[] {
  const namespace = namespaceOf(old);
  const said = [scene.shared(testimonyAbout, namespace), ...scene.shared(hearsayAbout, namespace)].find((testimony) =>
    clausesOf(testimony?.clauses ?? [], 'conflict').some(({ bundles }) =>
      bundles.some(({ csv }) => csv === old.metadata.name),
    ),
  );
  return said ? [said.evidence] : [];
}

export const unreadyCsvs: Check = function* (scene) {
  for (const { csv, operator } of allCsvs(scene)) {
    if (!isUnready(csv)) continue;
    const old = predecessorOf(csv, operator);
    const { name, namespace = '' } = csv.metadata;
    const { phase = 'not started', message } = csv.status;
    const { why, advice = 'Remove what the CSV reports.' } = readingOf(csv);
    const common = {
      object: refOf(csv),
      operator,
      severity: severityFor(operator),
      since: unreadySince(csv),
      transient: true,
      needs: needsOfCsv(scene, csv, operator),
    };
    const look = [scene.kubectl.on(csv, 'describe'), scene.kubectl.run(namespace, 'get', 'deployments,pods')];
    if (old) {
      const { subscription } = operator;
      yield {
        ...common,
        code: 'olm/upgrade-stuck',
        summary: `A half-finished upgrade has left two CSVs in ${namespace} that provide the same APIs: ${old.metadata.name} is ${old.status.phase}, and ${name} is ${phase}${why ? ` because ${why}` : ''}.`,
        evidence: [phaseEvidence(scene, csv), phaseEvidence(scene, old), ...conflictEvidence(scene, old)],
        breaks: [name, old.metadata.name].map((each) => Link.upgrade(namespace, each)),
        fix: {
          summary: `${advice} If the new version cannot be brought up, delete both CSVs${subscription ? ' and make the Subscription again' : ' and install afresh'}. The operator is down meanwhile; its CRDs and custom resources stay.`,
          commands: [
            ...look.slice(0, 1),
            scene.kubectl.run(namespace, 'delete', 'clusterserviceversions', old.metadata.name, name),
            ...(subscription ? [resubscribe(scene, subscription)] : []),
          ],
        },
      };
    } else if (!scene.isBroken(Link.object(csv))) {
      yield {
        ...common,
        code: 'olm/csv-not-ready',
        summary: `${titleOf(csv)} is ${phase}${why ? `, because ${why}` : ''}${message ? `: ${excerpt(message, 240)}` : ''}.`,
        evidence: [phaseEvidence(scene, csv)],
        fix: { summary: advice, commands: look },
      };
    }
  }
};
