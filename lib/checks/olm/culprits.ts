import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present, sortBy, unique } from '@/lib/text/collections';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { allCsvs, catalogOf, type Install } from './installs';
import { type Clause, clausesOf, type SubscriptionRef } from './resolver';
import { sourceLinks } from './sources';

/** The resolver's error about one namespace, and what is there now. */
export interface ResolutionContext {
  model: Model;
  namespace: string;
  installs: Install[];
  clauses: Clause[];
}

export type Fault = Pick<Draft, 'code' | 'object' | 'operator' | 'summary' | 'fix' | 'likely'>;

/** A fault of its own; or the effect of one that another check has found; or no longer true, and why. */
export type Result = { fault: Fault } | { effectOf: Link[] } | { stale: string; mayBeCached?: boolean };

export type Reader = (context: ResolutionContext) => Result[];

export function installNamedBy({ installs }: ResolutionContext, named: SubscriptionRef): Install | undefined {
  return installs.find(({ subscription: { metadata, spec } }) =>
    named.subscription ? metadata.name === named.subscription : spec.name === named.package,
  );
}

export const gone = (named: SubscriptionRef): Result => ({
  stale: `Subscription ${named.subscription ?? named.package} no longer exists`,
});

/** Those whose candidates include one of these CSVs. */
function installsWanting(context: ResolutionContext, csvs: string[]): Install[] {
  const wants = clausesOf(context.clauses, 'wants').filter(({ bundles }) =>
    bundles.some(({ csv }) => csvs.includes(csv)),
  );
  return unique(wants.map((named) => installNamedBy(context, named)).filter(present));
}

export const failedCatalogs: Reader = ({ model, clauses }) =>
  clausesOf(clauses, 'catalog-failed').flatMap(({ namespace, name }): Result[] => {
    const catalog = { kind: Kinds.CatalogSource.kind, namespace, name };
    if (model.isBroken(Link.object(catalog))) return [{ effectOf: [Link.object(catalog)] }];
    const { state } = model.view.get(Kinds.CatalogSource, namespace, name);
    if (state === 'absent') return [{ stale: `${titleOf(catalog)} no longer exists`, mayBeCached: true }];
    return state === 'found' ? [{ stale: `${titleOf(catalog)} is ready again` }] : [];
  });

export const nothingFound: Reader = (context) =>
  clausesOf(context.clauses, 'not-found').map((clause): Result => {
    const { model, namespace } = context;
    const install = installNamedBy(context, clause);
    if (!install) return gone(clause);
    const { subscription, operator } = install;
    const { spec } = subscription;
    const catalog = catalogOf(subscription);
    const broken = sourceLinks(subscription).filter((link) => model.isBroken(link));
    if (broken.length > 0) return { effectOf: broken };

    const inChannel = spec.channel ? ` in channel ${spec.channel}` : '';
    const [code, asked, lacks, advice] = (
      {
        catalog: [
          'package',
          `${catalog.namespace}/${catalog.name}`,
          'offers no packages at all',
          "Check the catalog's image",
        ],
        package: ['package', spec.name, 'has no such package', 'Correct spec.name, or name a catalog that has it'],
        channel: [
          'channel',
          spec.channel,
          `has no channel ${spec.channel} for it`,
          'Set spec.channel to one that exists',
        ],
        version: [
          'version',
          spec.startingCSV,
          `has no ${clause.name}${inChannel}`,
          'Correct or remove spec.startingCSV',
        ],
        any: [
          'package',
          undefined,
          `offers nothing of that name${inChannel}`,
          'Check its name, channel and startingCSV',
        ],
      } as const
    )[clause.what];
    if (asked !== clause.name && (asked || clause.what === 'version'))
      return { stale: `${titleOf(subscription)} no longer asks for ${clause.name}` };
    const offers =
      code === 'package'
        ? ['-l', `catalog=${catalog.name}`]
        : [spec.name, '-o', `jsonpath={.status.channels[*].${code === 'channel' ? 'name' : 'entries[*].name'}}`];
    const change =
      code === 'version'
        ? model.kubectl.merge(subscription, { spec: { startingCSV: null } })
        : model.kubectl.on(subscription, 'edit');
    return {
      fault: {
        code: `olm/${code}-not-found`,
        object: refOf(subscription),
        operator,
        likely: clause.what === 'any',
        summary: `${titleOf(subscription)} asks for package ${spec.name}, and catalog ${catalog.namespace}/${catalog.name} ${lacks}.`,
        fix: {
          summary: `${advice}. The first command lists what is on offer.`,
          commands: [model.kubectl.run(namespace, 'get', 'packagemanifests', ...offers), change],
          edits: subscription,
        },
      },
    };
  });

function describeNeed(predicate: string | undefined): string {
  if (!predicate) return 'another operator';
  const [, group, version, kind] =
    /^providing an API with group: (\S*), version: (\S+), kind: (\S+)$/.exec(predicate) ?? [];
  return kind ? `an operator that provides ${kind} (${group}/${version})` : `an operator ${predicate}`;
}

/** With a conflict in the same error, a dependency has candidates, and is only how the conflict came about. */
export const unmetDependencies: Reader = (context) => {
  const { model, namespace, clauses } = context;
  const [barred] = clausesOf(clauses, 'barred');
  const dependencies = clausesOf(clauses, 'dependency');
  // In a chain of dependencies, the one that is missing is at the end that no Subscription asks for.
  const [missing] = sortBy(dependencies, ({ csv }) => installsWanting(context, [csv]).length);
  const csv = barred?.csv ?? missing?.csv;
  if (!csv || clausesOf(clauses, 'conflict').length > 0) return [];
  const [install] = installsWanting(context, [csv, ...dependencies.map((each) => each.csv)]);
  const [named] = clausesOf(clauses, 'wants');
  if (!install && named && !installNamedBy(context, named)) return [gone(named)];
  const object = install ? refOf(install.subscription) : { kind: Kinds.Csv.kind, namespace, name: csv };
  if (!install && model.view.get(Kinds.Csv, namespace, csv).state === 'absent')
    return [{ stale: `${titleOf(object)} no longer exists` }];
  const operator = install?.operator ?? allCsvs(model).find((each) => keyOf(each.csv) === keyOf(object))?.operator;
  const commands = [model.kubectl.run(namespace, 'get', 'packagemanifests'), model.kubectl.on(object, 'edit')];
  const fault: Fault = barred
    ? {
        code: 'olm/version-not-found',
        object,
        summary: `${titleOf(object)} can be met only by ${csv}, which its catalog has deprecated and bars from being installed.`,
        fix: { summary: 'Move to a channel, or a startingCSV, that is still offered.', commands },
      }
    : {
        code: 'olm/dependency-missing',
        object,
        summary: `${titleOf(object)} cannot be resolved: ${csv} needs ${describeNeed(missing?.needs)}, and no catalog that the namespace sees has one.`,
        fix: { summary: 'Add a catalog that has the dependency, or choose a version that does without it.', commands },
      };
  return [{ fault: { ...fault, operator } }];
};
