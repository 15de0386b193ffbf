import type { Model } from '@/lib/model/model';
import type { FailingExtension } from '@/lib/model/olm/extensions';
import { catalogOf } from '@/lib/model/olm/installs';
import { titleOf } from '@/lib/snapshot/objects';
import { listOf } from '@/lib/text/words';
import type { Description, Problem } from '../rule';
import { catalogNodes, extensionEvidence, extensionProblem, extensionsWith } from './_extensions';
import type { CulpritOf } from './_resolution';
import { culpritProblem, culpritsOf, resolverEvidence } from './_resolution';

// Shared by package-not-found, channel-not-found and version-not-found, which differ only in what is not on offer.

type Lacking = 'package' | 'channel' | 'version';
export type NotOffered = CulpritOf<'not-found'> | FailingExtension;

export function notOffered(model: Model, lacking: Lacking): NotOffered[] {
  const lackingIn = ({ clause: { what } }: CulpritOf<'not-found'>) =>
    what === 'catalog' || what === 'any' ? 'package' : what;
  return [
    ...culpritsOf(model, 'not-found').filter((each) => lackingIn(each) === lacking),
    ...extensionsWith(model, lacking),
  ];
}

export function notOfferedProblem(subject: NotOffered, model: Model): Problem {
  return 'extension' in subject
    ? { ...extensionProblem(subject), dependsOn: catalogNodes(model, subject) }
    : { ...culpritProblem(subject), likely: subject.clause.what === 'any' };
}

function describeExtension(model: Model, subject: FailingExtension): Description {
  const { extension, message } = subject;
  const { packageName, version, channels } = extension.spec.source.catalog;
  const from = /upgrading from currently installed version "([^"]+)"/.exec(message)?.[1];
  const asked = [
    `package ${packageName}`,
    version && `version ${version}`,
    channels.length > 0 && `channel ${listOf(channels)}`,
  ].filter(Boolean);
  return {
    headline: `${extension.metadata.name}: no catalog offers ${asked[1] ?? asked[0]}`,
    summary: `${titleOf(extension)} asks for ${asked.join(', ')}, and no catalog offers that${from ? ` as an upgrade from ${from}` : ''}.`,
    evidence: extensionEvidence(model, subject),
    fix: {
      summary: `Correct the package, channel or version${from ? '. A version that exists may have to be reached through those between' : ', or add the catalog that has it'}.`,
      commands: [model.kubectl.run(undefined, 'get', 'clustercatalogs'), model.kubectl.on(extension, 'edit')],
      edits: extension,
    },
  };
}

function describeSubscription(
  { kubectl }: Model,
  { install: { subscription }, clause, namespace, error }: CulpritOf<'not-found'>,
): Description {
  const { name, channel } = subscription.spec;
  const catalog = catalogOf(subscription);
  const inChannel = channel ? ` in channel ${channel}` : '';
  const [lacks, advice, field] = {
    catalog: ['offers no packages at all', "Check the catalog's image"],
    package: ['has no such package', 'Correct spec.name, or name a catalog that has it'],
    channel: [`has no channel ${channel} for it`, 'Set spec.channel to one that exists', 'name'],
    version: [`has no ${clause.name}${inChannel}`, 'Correct or remove spec.startingCSV', 'entries[*].name'],
    any: [`offers nothing of that name${inChannel}`, 'Check its name, channel and startingCSV'],
  }[clause.what];
  const offers = field ? [name, '-o', `jsonpath={.status.channels[*].${field}}`] : ['-l', `catalog=${catalog.name}`];
  return {
    headline: `${subscription.metadata.name}: ${field ? `${clause.what} ${clause.name}` : `package ${name}`} is not in catalog ${catalog.name}`,
    summary: `${titleOf(subscription)} asks for package ${name}, and catalog ${catalog.namespace}/${catalog.name} ${lacks}.`,
    evidence: resolverEvidence(error),
    fix: {
      summary: `${advice}. The first command lists what is on offer.`,
      commands: [
        kubectl.run(namespace, 'get', 'packagemanifests', ...offers),
        clause.what === 'version'
          ? kubectl.merge(subscription, { spec: { startingCSV: null } })
          : kubectl.on(subscription, 'edit'),
      ],
      edits: subscription,
    },
  };
}

export function describeNotOffered(subject: NotOffered, model: Model): Description {
  return 'extension' in subject ? describeExtension(model, subject) : describeSubscription(model, subject);
}
