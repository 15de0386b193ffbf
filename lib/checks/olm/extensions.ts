import type { Operator } from '@/lib/discovery/inventory';
import { type Readings, readFrom, readingOf } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { ClusterCatalog, ClusterExtension } from '@/lib/snapshot/schemas/olm';
import { matches } from '@/lib/snapshot/selectors';
import { excerpt, listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { readPullError } from '../workload/starting';
import { severityFor } from './installs';

type Fault = Pick<Draft, 'code' | 'object' | 'summary' | 'fix' | 'needs'>;

/** In OLM v1, Progressing=True with reason Succeeded is the resting state: only the reason tells good from bad. */
function setbackOf(object: ClusterExtension | ClusterCatalog): Condition | undefined {
  const progressing = conditionOf(object, 'Progressing');
  return /Retrying|Blocked|Invalid|DeadlineExceeded/.test(progressing?.reason ?? '') ? progressing : undefined;
}

export const clusterCatalogs: Check = function* (model) {
  for (const catalog of model.view.list(Kinds.ClusterCatalog).items) {
    const serving = conditionOf(catalog, 'Serving');
    const isServing = serving?.status === 'True';
    const condition = setbackOf(catalog) ?? (isServing ? undefined : serving);
    if (!condition || serving?.reason === 'UserSpecifiedUnavailable') continue;
    const { why, advice } = readPullError(condition.message ?? '');
    yield {
      code: 'olm/catalog-unreachable',
      object: refOf(catalog),
      severity: 'warning',
      summary: `${titleOf(catalog)} ${isServing ? 'serves old content' : 'serves nothing'}, because it cannot load ${catalog.spec.source.image.ref ?? 'its image'}${why || `: ${excerpt(condition.message ?? condition.reason)}`}.`,
      since: condition.lastTransitionTime,
      transient: true,
      evidence: [model.condition(catalog, condition)],
      breaks: isServing ? [] : [Link.object(catalog)],
      fix: { summary: advice, commands: [model.kubectl.on(catalog, 'edit')], edits: catalog },
    };
  }
};

/** Looked up, because the condition blames the network: "Kubernetes cluster unreachable". */
function withoutAccount(model: Model, extension: ClusterExtension, message: string): Fault | undefined {
  const { namespace, serviceAccount } = extension.spec;
  const { name } = serviceAccount;
  const { state } = model.view.get(Kinds.ServiceAccount, namespace, name);
  const isBlamed = /service ?accounts? "[^"]+" not found/i.test(message);
  if (!name || state === 'found' || (state !== 'absent' && !isBlamed)) return undefined;
  return {
    code: 'olm/installer-account-missing',
    object: { kind: Kinds.ServiceAccount.kind, namespace, name },
    summary: `${titleOf(extension)} installs as ServiceAccount ${namespace}/${name}, which does not exist.`,
    fix: {
      summary: 'Create it, and bind it to a role that may manage everything in the bundle.',
      commands: [model.kubectl.run(namespace, 'create', 'serviceaccount', name)],
    },
  };
}

function catalogLinks(model: Model, { spec }: ClusterExtension): Link[] {
  const { items } = model.view.list(Kinds.ClusterCatalog);
  return items.filter(({ metadata }) => matches(spec.source.catalog.selector, metadata.labels)).map(Link.object);
}

function notOffered(model: Model, extension: ClusterExtension, message: string): Fault | undefined {
  if (!/no (bundles found for )?package "/.test(message)) return undefined;
  const { packageName, version, channels } = extension.spec.source.catalog;
  const from = /upgrading from currently installed version "([^"]+)"/.exec(message)?.[1];
  const asked = [version && `version ${version}`, channels.length > 0 && `channel ${listOf(channels)}`].filter(Boolean);
  return {
    code:
      version || from
        ? 'olm/version-not-found'
        : channels.length > 0
          ? 'olm/channel-not-found'
          : 'olm/package-not-found',
    object: refOf(extension),
    summary: `${titleOf(extension)} asks for package ${[packageName, ...asked].join(', ')}, and no catalog offers that${from ? ` as an upgrade from ${from}` : ''}.`,
    needs: catalogLinks(model, extension),
    fix: {
      summary: `Correct the package, channel or version${from ? '. A version that exists may have to be reached through those between' : ', or add the catalog that has it'}.`,
      commands: [model.kubectl.run(undefined, 'get', 'clustercatalogs'), model.kubectl.on(extension, 'edit')],
      edits: extension,
    },
  };
}

const READINGS: Readings = [
  [
    /pre-authorization failed|is forbidden/,
    'its installer ServiceAccount lacks rights',
    'Grant what the message lists.',
  ],
  [
    /CRD ?Upgrade ?Safety|validating upgrade for CRD/i,
    'the new version changes a CRD in a way that could lose data',
    'Choose another version, or migrate the resources first.',
  ],
  [
    /already exists|cannot be imported|collision/i,
    'one of its objects belongs to another installation',
    'Remove the other installation.',
  ],
  [
    /unsupported bundle|has a dependency declared|do not support targeting/i,
    'OLM v1 does not support this bundle',
    'Choose another version, or install it with a Subscription.',
  ],
  [
    /multiple catalogs/,
    'several catalogs offer it at the same priority',
    'Give the extension a catalog selector, or one catalog a higher priority.',
  ],
];

function failed(model: Model, operator: Operator, extension: ClusterExtension, message: string): Fault {
  const { why, advice = readingOf(message)?.advice ?? 'Remove what it reports.' } = readFrom(READINGS, message) ?? {};
  return {
    code: 'olm/extension-failed',
    object: refOf(extension),
    summary: `${titleOf(extension)} cannot be ${extension.status.install.bundle.name ? 'updated' : 'installed'}${why ? `, because ${why}` : ''}: ${excerpt(message, 260)}.`,
    needs: [
      ...needsOf(model, message),
      ...(/catalog/i.test(message) ? catalogLinks(model, extension) : []),
      ...(why ? [] : operator.workloads.map(Link.replicas)),
    ],
    fix: { summary: advice, commands: [model.kubectl.on(extension, 'describe')] },
  };
}

function installerOf({ spec }: ClusterExtension): Link {
  return Link.permissions({ namespace: spec.namespace, name: spec.serviceAccount.name });
}

function unanswered(model: Model, operator: Operator, extension: ClusterExtension): Draft {
  const controllers = model.inventory.workloads.all.filter(({ metadata }) =>
    /^operator-controller\b/.test(metadata.name),
  );
  return {
    code: 'olm/extension-failed',
    object: refOf(extension),
    operator,
    severity: severityFor(operator),
    likely: true,
    summary: `${titleOf(extension)} has no status: OLM has not got to the end of one attempt to install it.`,
    since: extension.metadata.creationTimestamp,
    transient: true,
    evidence: [model.fact(extension, 'It has no conditions.')],
    needs: [installerOf(extension), ...controllers.map(Link.working)],
    fix: {
      summary: "Look for it in the log of OLM's operator-controller.",
      commands: [
        model.kubectl.on(extension, 'describe'),
        ...controllers.map((workload) => model.kubectl.on(workload, 'logs', '--tail=200')),
      ],
    },
  };
}

export const clusterExtensions: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    const { extension } = operator;
    if (!extension || extension.metadata.deletionTimestamp) continue;
    const installed = conditionOf(extension, 'Installed');
    const conditions = [setbackOf(extension), installed?.status === 'True' ? undefined : installed].filter(
      (each) => each !== undefined,
    );
    const [first] = conditions;
    if (!first) {
      if (extension.status.conditions.length === 0 && extension.metadata.uid)
        yield unanswered(model, operator, extension);
      continue;
    }
    const message = conditions.map((each) => each.message ?? each.reason).join('; ');
    yield {
      ...(withoutAccount(model, extension, message) ??
        notOffered(model, extension, message) ??
        failed(model, operator, extension, first.message ?? message)),
      operator,
      severity: severityFor(operator),
      since: first.lastTransitionTime,
      transient: true,
      evidence: conditions.map((condition) => model.condition(extension, condition)),
    };
  }
};
