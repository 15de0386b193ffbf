import { csvStem } from '@/lib/discovery/olm';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { sourceLinks } from './catalogs';
import { allCsvs, catalogOf, type Install, neediestFirst } from './installs';
import { type Asker, type Clause, clausesOf } from './resolver';

/** The resolver's error about one namespace, and what is there now. */
export interface Inquiry {
  scene: Scene;
  namespace: string;
  installs: Install[];
  clauses: Clause[];
}

export type Fault = Pick<Draft, 'code' | 'object' | 'operator' | 'summary' | 'fix' | 'likely'>;

/** A fault of its own; or the effect of one that another check has found; or no longer true, and why. */
export type Ruling = { fault: Fault } | { effectOf: Link[] } | { stale: string };

type Reader = (inquiry: Inquiry) => Ruling[];

function askerOf({ installs }: Inquiry, asker: Asker): Install | undefined {
  return installs.find(({ subscription: { metadata, spec } }) =>
    asker.subscription ? metadata.name === asker.subscription : spec.name === asker.package,
  );
}

const gone = (asker: Asker): Ruling => ({
  stale: `Subscription ${asker.subscription ?? asker.package} no longer exists`,
});

/** Those whose candidates include one of these CSVs. */
function askersOf(inquiry: Inquiry, csvs: string[]): Install[] {
  const wants = clausesOf(inquiry.clauses, 'wants').filter(({ bundles }) =>
    bundles.some(({ csv }) => csvs.includes(csv)),
  );
  return unique(wants.map((asker) => askerOf(inquiry, asker)).filter(present));
}

export const failedCatalogs: Reader = ({ scene, clauses }) =>
  clausesOf(clauses, 'catalog-failed').flatMap(({ namespace, name }): Ruling[] => {
    const catalog = { kind: Kinds.CatalogSource.kind, namespace, name };
    if (scene.isBroken(Link.object(catalog))) return [{ effectOf: [Link.object(catalog)] }];
    const { state } = scene.view.get(Kinds.CatalogSource, namespace, name);
    if (state === 'absent') return [{ stale: `${titleOf(catalog)} no longer exists` }];
    return state === 'found' ? [{ stale: `${titleOf(catalog)} is ready again` }] : [];
  });

export const nothingFound: Reader = (inquiry) =>
  clausesOf(inquiry.clauses, 'not-found').map((clause): Ruling => {
    const { scene, namespace } = inquiry;
    const install = askerOf(inquiry, clause);
    if (!install) return gone(clause);
    const { subscription, operator } = install;
    const { spec } = subscription;
    const catalog = catalogOf(subscription);
    const broken = sourceLinks(subscription).filter((link) => scene.isBroken(link));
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
        ? scene.kubectl.merge(subscription, { spec: { startingCSV: null } })
        : scene.kubectl.on(subscription, 'edit');
    return {
      fault: {
        code: `olm/${code}-not-found`,
        object: refOf(subscription),
        operator,
        likely: clause.what === 'any',
        summary: `${titleOf(subscription)} asks for package ${spec.name}, and catalog ${catalog.namespace}/${catalog.name} ${lacks}.`,
        fix: {
          summary: `${advice}. The first command lists what is on offer.`,
          commands: [scene.kubectl.run(namespace, 'get', 'packagemanifests', ...offers), change],
          edits: subscription,
        },
      },
    };
  });

function leftover(inquiry: Inquiry, name: string, contested: string): Ruling {
  const { scene, namespace, installs } = inquiry;
  const object = { kind: Kinds.Csv.kind, namespace, name };
  const owner = installs.find(({ subscription }) => subscription.status.installedCSV === name);
  if (owner) return { stale: `${name} now belongs to ${titleOf(owner.subscription)}` };
  const rivals = clausesOf(inquiry.clauses, 'wants').map((asker) => askerOf(inquiry, asker));
  const [rival] = neediestFirst(rivals.filter(present));
  if (rivals.length > 0 && !rival) return { stale: `no Subscription competes with ${name} any more` };
  return {
    fault: {
      code: 'olm/orphaned-csv',
      object,
      operator: allCsvs(scene).find(({ csv }) => keyOf(csv) === keyOf(object))?.operator ?? rival?.operator,
      summary: `${titleOf(object)} is left over with no Subscription, and keeps ${rival ? titleOf(rival.subscription) : 'another version'} from installing: ${contested}.`,
      fix: {
        summary:
          'Delete the leftover CSV: a new Subscription cannot adopt it, and then installs afresh. The operator is down until then; its CRDs and custom resources stay.',
        commands: [scene.kubectl.on(object, 'delete')],
      },
    },
  };
}

export const conflicts: Reader = (inquiry) => {
  const { scene, namespace, clauses } = inquiry;
  const all = clausesOf(clauses, 'conflict');
  const [conflict] = all;
  if (!conflict) return [];
  const wants = clausesOf(clauses, 'wants');
  const listed = all.flatMap(({ bundles }) => bundles);
  const bundles = listed.length > 0 ? listed : wants.flatMap((each) => each.bundles);
  const names = unique(bundles.map(({ csv }) => csv));
  const unsubscribed = clausesOf(clauses, 'unsubscribed').map(({ csv }) => csv);
  const installed = unique([
    ...bundles.filter(({ isInstalled }) => isInstalled).map(({ csv }) => csv),
    ...unsubscribed,
  ]);

  const removed = installed.find((name) => scene.view.get(Kinds.Csv, namespace, name).state === 'absent');
  if (removed) return [{ stale: `ClusterServiceVersion ${removed} no longer exists` }];
  const upgrades = installed.map((name) => Link.upgrade(namespace, name)).filter((link) => scene.isBroken(link));
  if (upgrades.length > 0) return [{ effectOf: upgrades }];

  const contested = {
    api: `both provide ${conflict.name}`,
    package: `both come from package ${conflict.name}`,
    other: 'they exclude each other',
  }[conflict.over];
  const orphans = unsubscribed.filter((name) => listed.length === 0 || names.map(csvStem).includes(csvStem(name)));
  if (orphans.length > 0) return orphans.map((name) => leftover(inquiry, name, contested));

  const absentee = wants.find((asker) => !askerOf(inquiry, asker));
  if (absentee) return [gone(absentee)];
  const askers = wants.map((asker) => askerOf(inquiry, asker)).filter(present);
  const newestFirst = sortBy(unique(askers), ({ subscription }) => -toMs(subscription.metadata.creationTimestamp));
  const [newcomer, ...others] = neediestFirst(newestFirst);
  if (!newcomer) return [];
  const { subscription, operator } = newcomer;
  const rival =
    others.length > 0 ? `Subscription ${listOf(others.map((other) => other.subscription.metadata.name))}` : '';
  return [
    {
      fault: {
        code: 'olm/api-conflict',
        object: refOf(subscription),
        operator,
        summary: `${titleOf(subscription)} cannot be installed beside ${rival || 'what it depends on'}: of ${listOf(names)} only one may be in a namespace, since ${contested}.`,
        fix: {
          summary: 'Keep one of the two. Delete this Subscription, or uninstall the other operator and its CSV.',
          commands: [scene.kubectl.on(subscription, 'delete')],
          edits: subscription,
        },
      },
    },
  ];
};

function describeNeed(predicate: string | undefined): string {
  if (!predicate) return 'another operator';
  const [, group, version, kind] =
    /^providing an API with group: (\S*), version: (\S+), kind: (\S+)$/.exec(predicate) ?? [];
  return kind ? `an operator that provides ${kind} (${group}/${version})` : `an operator ${predicate}`;
}

/** With a conflict in the same error, a dependency has candidates, and is only how the conflict came about. */
export const unmetDependencies: Reader = (inquiry) => {
  const { scene, namespace, clauses } = inquiry;
  const [barred] = clausesOf(clauses, 'barred');
  const dependencies = clausesOf(clauses, 'dependency');
  // In a chain of dependencies, the one that is missing is at the end that no Subscription asks for.
  const [missing] = sortBy(dependencies, ({ csv }) => askersOf(inquiry, [csv]).length);
  const csv = barred?.csv ?? missing?.csv;
  if (!csv || clausesOf(clauses, 'conflict').length > 0) return [];
  const [install] = askersOf(inquiry, [csv, ...dependencies.map((each) => each.csv)]);
  const [asker] = clausesOf(clauses, 'wants');
  if (!install && asker && !askerOf(inquiry, asker)) return [gone(asker)];
  const object = install ? refOf(install.subscription) : { kind: Kinds.Csv.kind, namespace, name: csv };
  if (!install && scene.view.get(Kinds.Csv, namespace, csv).state === 'absent')
    return [{ stale: `${titleOf(object)} no longer exists` }];
  const operator = install?.operator ?? allCsvs(scene).find((each) => keyOf(each.csv) === keyOf(object))?.operator;
  const commands = [scene.kubectl.run(namespace, 'get', 'packagemanifests'), scene.kubectl.on(object, 'edit')];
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
