import type { Operator } from '@/lib/discovery/inventory';
import { csvStem } from '@/lib/discovery/olm';
import { hasReason, parseError } from '@/lib/errors/parse';
import { type Clause, clausesOf, type SubscriptionRef } from '@/lib/errors/resolver';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import { present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type Model, once } from '../model';
import { isUnreadable, lacksCatalog } from './catalogs';
import { unreadyCsvs } from './csvs';
import { groupTroubleIn } from './groups';
import { allCsvs, catalogOf, type Install, installsByNamespace, isWaiting, neediestFirst } from './installs';
import { hasFallenSilent, resolutionErrorIn } from './resolution-errors';

type NotFound = Extract<Clause, { type: 'not-found' }>;

/** Who is at fault, going by the resolver's error and what is there now. */
export type Culprit = { object: Ref; operator?: Operator } & (
  | { type: 'not-found'; install: Install; clause: NotFound }
  | { type: 'barred'; csv: string }
  | { type: 'dependency'; csv: string; needs?: string }
  | { type: 'orphan'; rival?: Install; contested: string }
  | { type: 'conflict'; install: Install; others: Install[]; csvs: string[]; contested: string }
  | { type: 'unexplained'; install: Install; text: string; isGuess: boolean }
);

export type Result =
  | Culprit
  /** The error follows from a fault of this object, which has a rule of its own. */
  | { type: 'effect'; object: Ref }
  | { type: 'stale'; why: string; mayBeCached?: boolean };

/** The resolver's error about one namespace, and what is there now. */
interface ResolutionContext {
  model: Model;
  namespace: string;
  installs: Install[];
  clauses: Clause[];
}

const stale = (why: string, mayBeCached?: boolean): Result => ({ type: 'stale', why, mayBeCached });
const gone = (named: SubscriptionRef) => stale(`Subscription ${named.subscription ?? named.package} no longer exists`);
const at = (install: Install) => ({ install, object: refOf(install.subscription), operator: install.operator });

function installNamedBy({ installs }: ResolutionContext, named: SubscriptionRef): Install | undefined {
  return installs.find(({ subscription: { metadata, spec } }) =>
    named.subscription ? metadata.name === named.subscription : spec.name === named.package,
  );
}

/** Those whose candidates include one of these CSVs. */
function installsWanting(context: ResolutionContext, csvs: string[]): Install[] {
  const wants = clausesOf(context.clauses, 'wants').filter(({ bundles }) =>
    bundles.some(({ csv }) => csvs.includes(csv)),
  );
  return unique(wants.map((named) => installNamedBy(context, named)).filter(present));
}

function operatorOfCsv(model: Model, object: Ref): Operator | undefined {
  return allCsvs(model).find(({ csv }) => keyOf(csv) === keyOf(object))?.operator;
}

function failedCatalogs({ model, clauses }: ResolutionContext): Result[] {
  return clausesOf(clauses, 'catalog-failed').flatMap(({ namespace, name }): Result[] => {
    const object = { kind: Kinds.CatalogSource.kind, namespace, name };
    if (isUnreadable(model, object)) return [{ type: 'effect', object }];
    const { state } = model.view.get(Kinds.CatalogSource, namespace, name);
    if (state === 'absent') return [stale(`${titleOf(object)} no longer exists`, true)];
    return state === 'found' ? [stale(`${titleOf(object)} is ready again`)] : [];
  });
}

function nothingFound(context: ResolutionContext): Result[] {
  return clausesOf(context.clauses, 'not-found').map((clause): Result => {
    const install = installNamedBy(context, clause);
    if (!install) return gone(clause);
    const { subscription } = install;
    const catalog = catalogOf(subscription);
    if (lacksCatalog(context.model, subscription)) return { type: 'effect', object: catalog };
    const { name, channel, startingCSV } = subscription.spec;
    const asked = {
      catalog: `${catalog.namespace}/${catalog.name}`,
      package: name,
      channel,
      version: startingCSV,
      any: undefined,
    }[clause.what];
    const hasChanged = asked !== clause.name && (asked || clause.what === 'version');
    return hasChanged
      ? stale(`${titleOf(subscription)} no longer asks for ${clause.name}`)
      : { type: 'not-found', ...at(install), clause };
  });
}

function orphan(context: ResolutionContext, name: string, contested: string): Result {
  const { model, namespace, installs, clauses } = context;
  const object = { kind: Kinds.Csv.kind, namespace, name };
  const owner = installs.find(({ subscription }) => subscription.status.installedCSV === name);
  if (owner) return stale(`${name} now belongs to ${titleOf(owner.subscription)}`);
  const rivals = clausesOf(clauses, 'wants').map((named) => installNamedBy(context, named));
  const [rival] = neediestFirst(rivals.filter(present));
  if (rivals.length > 0 && !rival) return stale(`no Subscription competes with ${name} any more`);
  return { type: 'orphan', object, operator: operatorOfCsv(model, object) ?? rival?.operator, rival, contested };
}

function conflicts(context: ResolutionContext): Result[] {
  const { model, namespace, clauses } = context;
  const all = clausesOf(clauses, 'conflict');
  const [conflict] = all;
  if (!conflict) return [];
  const wants = clausesOf(clauses, 'wants');
  const listed = all.flatMap(({ bundles }) => bundles);
  const bundles = listed.length > 0 ? listed : wants.flatMap((each) => each.bundles);
  const csvs = unique(bundles.map(({ csv }) => csv));
  const unsubscribed = clausesOf(clauses, 'unsubscribed').map(({ csv }) => csv);
  const installed = unique([
    ...bundles.filter(({ isInstalled }) => isInstalled).map(({ csv }) => csv),
    ...unsubscribed,
  ]);

  const removed = installed.find((name) => model.view.get(Kinds.Csv, namespace, name).state === 'absent');
  if (removed) return [stale(`ClusterServiceVersion ${removed} no longer exists`)];
  const upgrades = unreadyCsvs(model).filter(
    ({ csv, old }) =>
      old && namespaceOf(csv) === namespace && [csv, old].some(({ metadata }) => installed.includes(metadata.name)),
  );
  if (upgrades.length > 0) return upgrades.map(({ csv }) => ({ type: 'effect', object: refOf(csv) }));

  const contested = {
    api: `both provide ${conflict.name}`,
    package: `both come from package ${conflict.name}`,
    other: 'they exclude each other',
  }[conflict.over];
  const orphans = unsubscribed.filter((name) => listed.length === 0 || csvs.map(csvStem).includes(csvStem(name)));
  if (orphans.length > 0) return orphans.map((name) => orphan(context, name, contested));

  const absent = wants.find((named) => !installNamedBy(context, named));
  if (absent) return [gone(absent)];
  const wanting = unique(wants.map((named) => installNamedBy(context, named)).filter(present));
  const [newest, ...others] = neediestFirst(
    sortBy(wanting, ({ subscription }) => -toMs(subscription.metadata.creationTimestamp)),
  );
  return newest ? [{ type: 'conflict', ...at(newest), others, csvs, contested }] : [];
}

/** With a conflict in the same error, a dependency has candidates, and is only how the conflict came about. */
function unmetDependencies(context: ResolutionContext): Result[] {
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
    return [stale(`${titleOf(object)} no longer exists`)];
  const operator = install?.operator ?? operatorOfCsv(model, object);
  return [{ type: barred ? 'barred' : 'dependency', object, operator, csv, needs: missing?.needs }];
}

/** An error that names no culprit. */
function unexplained({ model, namespace, installs, clauses }: ResolutionContext): Result {
  const text = [
    ...clausesOf(clauses, 'unknown').map((clause) => clause.text),
    ...clausesOf(clauses, 'catalog-failed').map((each) => `catalog ${each.namespace}/${each.name}: ${each.cause}`),
  ].join('; ');
  if (hasReason(parseError(text, 'olm'), 'operator-group')) {
    const trouble = groupTroubleIn(model, namespace);
    if (trouble && trouble.type !== 'unfit') return { type: 'effect', object: trouble.object };
    if (model.view.list(Kinds.OperatorGroup, namespace).items.length === 1)
      return stale('the namespace now has exactly one OperatorGroup');
  }
  const named = installs.filter(({ subscription }) => text.split(/[^\w-]+/).includes(subscription.spec.name));
  const [install] = neediestFirst(named.length > 0 ? named : installs) as [Install];
  return { type: 'unexplained', ...at(install), text, isGuess: named.length !== 1 && installs.length > 1 };
}

/** The resolver's error about a namespace, held against what is there now. */
export const resolutionOf = once((model, namespace: string): Result[] => {
  const error = resolutionErrorIn(model, namespace);
  if (!error) return [];
  const context = {
    model,
    namespace,
    installs: installsByNamespace(model).get(namespace) ?? [],
    clauses: error.clauses,
  };
  const results = [failedCatalogs, nothingFound, conflicts, unmetDependencies].flatMap((read) => read(context));
  return results.length > 0 ? results : [unexplained(context)];
});

/** A condition that still carries an error whose every cause is gone. */
export function staleErrorIn(model: Model, namespace: string) {
  const error = resolutionErrorIn(model, namespace);
  const results = resolutionOf(model, namespace);
  const [install] = neediestFirst(installsByNamespace(model).get(namespace) ?? []);
  const reasons = results.filter((result) => result.type === 'stale');
  if (!install || !error?.isCondition || reasons.length < results.length || lacksCatalog(model, install.subscription))
    return undefined;
  const blocks = isWaiting(install) || install.subscription.status.state === 'UpgradeAvailable';
  // The resolver can go on dialling a deleted catalog until it is restarted. No upgrade is then even noticed.
  const mayBeCached = !blocks && reasons.some((each) => each.mayBeCached) && !hasFallenSilent(model, error);
  return { ...install, error, reasons: reasons.map(({ why }) => why), blocks, mayBeCached };
}
