import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Csv } from '@/lib/snapshot/schemas/olm';
import { excerpt, listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Evidence, Fix } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { GROUP_REASON } from './groups';
import { allCsvs, olmControllers, resubscribe, severityFor } from './installs';
import { clausesOf } from './resolver';
import { reportedResolutionErrors, resolutionErrorIn } from './testimony';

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
export function isUnready({ status, metadata }: Csv): boolean {
  return status.phase ? !AT_REST.includes(status.phase) : metadata.uid !== undefined;
}

/** A broken CSV cycles through its phases, so it is timed from when it last left Succeeded. */
export function unreadySince({ status, metadata }: Csv): string | undefined {
  const afterSuccess = status.conditions.findLastIndex(({ phase }) => phase === 'Succeeded') + 1;
  return status.conditions[afterSuccess]?.lastTransitionTime ?? status.lastTransitionTime ?? metadata.creationTimestamp;
}

function phaseEvidence(model: Model, csv: Csv): Evidence {
  const { phase = 'No phase', reason, message } = csv.status;
  return model.fact(csv, `${phase}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`);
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
function needsOfCsv(model: Model, csv: Csv, { workloads, backends }: Operator): Link[] {
  const { phase, reason = '', message = '' } = csv.status;
  if (!phase) return olmControllers(model, 'olm-operator').map(Link.working);
  const installation = [Link.installation(namespaceOf(csv), csv.metadata.name), Link.object(csv)];
  if (GROUP_REASON.test(reason)) return [...installation, Link.sight(Kinds.OperatorGroup, namespaceOf(csv))];
  if (/OwnerConflict|Invalid|Requirements|NotUpgradeable/.test(reason)) return installation;
  return [
    ...installation,
    ...workloads.flatMap((workload) => [Link.running(workload), Link.replicas(workload)]),
    Link.sight(Kinds.Deployment),
    ...needsOf(model, message),
    ...(/api ?service|webhook/i.test(`${reason} ${message}`) ? backends.map(({ key }) => Link.backend(key)) : []),
  ];
}

/** The version that an unready CSV is to replace, and that OLM keeps until it succeeds. */
function predecessorOf(csv: Csv, { csvs = [] }: Operator): Csv | undefined {
  return csvs.find(
    (other) => other !== csv && (other.status.phase === 'Replacing' || other.metadata.name === csv.spec.replaces),
  );
}

function conflictEvidence(model: Model, old: Csv): Evidence[] {
  const namespace = namespaceOf(old);
  const said = [model.shared(resolutionErrorIn, namespace), ...model.shared(reportedResolutionErrors, namespace)].find(
    (resolutionError) =>
      clausesOf(resolutionError?.clauses ?? [], 'conflict').some(({ bundles }) =>
        bundles.some(({ csv }) => csv === old.metadata.name),
      ),
  );
  return said ? [said.evidence] : [];
}

function immutableFix(model: Model, csv: Csv): Fix | undefined {
  const name = /Deployment\.apps "([^"]+)" is invalid.*field is immutable/s.exec(csv.status.message ?? '')?.[1];
  if (!name) return undefined;
  return {
    summary: `Delete Deployment ${name}: OLM creates it anew, in the new shape. The operator is down until then; its custom resources stay.`,
    commands: [model.kubectl.on({ kind: 'Deployment', namespace: namespaceOf(csv), name }, 'delete')],
  };
}

function upgradeFix(model: Model, { subscription }: Operator, old: Csv, csv: Csv, advice: string): Fix {
  const { name, namespace } = csv.metadata;
  // An operator that asks for time, as in the middle of a migration, must not be torn down.
  if (csv.status.reason === 'OperatorConditionNotUpgradeable')
    return {
      summary: advice,
      commands: [model.kubectl.run(namespace, 'get', 'operatorconditions', old.metadata.name, '-o', 'yaml')],
    };
  return {
    summary: `${advice} If the new version cannot be brought up, delete both CSVs and ${subscription ? 'make the Subscription again' : 'install afresh'}. The operator is down meanwhile; its CRDs and custom resources stay.`,
    commands: [
      model.kubectl.on(csv, 'describe'),
      model.kubectl.run(namespace, 'delete', 'clusterserviceversions', old.metadata.name, name),
      ...(subscription ? [resubscribe(model, subscription)] : []),
    ],
  };
}

/** The CSVs that own one of this one's CRDs, where OLM says that there is such a one. */
function rivalsOf(model: Model, csv: Csv): Csv[] {
  const owned = ({ spec }: Csv) => spec.customresourcedefinitions.owned.map(({ name }) => name);
  const others = /OwnerConflict/.test(csv.status.reason ?? '') ? allCsvs(model).map((each) => each.csv) : [];
  return others.filter((other) => other !== csv && owned(other).some((name) => owned(csv).includes(name)));
}

export const unreadyCsvs: Check = function* (model) {
  for (const { csv, operator } of allCsvs(model)) {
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
      needs: needsOfCsv(model, csv, operator),
    };
    const look = [model.kubectl.on(csv, 'describe'), model.kubectl.run(namespace, 'get', 'deployments,pods')];
    if (old) {
      yield {
        ...common,
        code: 'olm/upgrade-stuck',
        summary: `A half-finished upgrade has left two CSVs in ${namespace} that provide the same APIs: ${old.metadata.name} is ${old.status.phase}, and ${name} is ${phase}${why ? ` because ${why}` : ''}${message ? ` (${excerpt(message, 160)})` : ''}.`,
        evidence: [phaseEvidence(model, csv), phaseEvidence(model, old), ...conflictEvidence(model, old)],
        breaks: [name, old.metadata.name].map((each) => Link.upgrade(namespace, each)),
        fix: immutableFix(model, csv) ?? upgradeFix(model, operator, old, csv, advice),
      };
    } else if (!model.isBroken(Link.object(csv))) {
      const rivals = rivalsOf(model, csv);
      yield {
        ...common,
        code: 'olm/csv-not-ready',
        summary: `${titleOf(csv)} is ${phase}${why ? `, because ${why}` : ''}${rivals.length > 0 ? ` (${listOf(rivals.map(titleOf))})` : ''}${message ? `: ${excerpt(message, 240)}` : ''}.`,
        evidence: [csv, ...rivals].map((each) => phaseEvidence(model, each)),
        fix: immutableFix(model, csv) ?? { summary: advice, commands: look },
      };
    }
  }
};
