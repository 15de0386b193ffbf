import { csvStem } from '@/lib/discovery/olm';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { Link } from '../links';
import { gone, installNamedBy, type Reader, type ResolutionContext, type Result } from './culprits';
import { allCsvs, neediestFirst } from './installs';
import { clausesOf } from './resolver';

function leftover(context: ResolutionContext, name: string, contested: string): Result {
  const { model, namespace, installs } = context;
  const object = { kind: Kinds.Csv.kind, namespace, name };
  const owner = installs.find(({ subscription }) => subscription.status.installedCSV === name);
  if (owner) return { stale: `${name} now belongs to ${titleOf(owner.subscription)}` };
  const rivals = clausesOf(context.clauses, 'wants').map((named) => installNamedBy(context, named));
  const [rival] = neediestFirst(rivals.filter(present));
  if (rivals.length > 0 && !rival) return { stale: `no Subscription competes with ${name} any more` };
  return {
    fault: {
      code: 'olm/orphaned-csv',
      object,
      operator: allCsvs(model).find(({ csv }) => keyOf(csv) === keyOf(object))?.operator ?? rival?.operator,
      summary: `${titleOf(object)} is left over with no Subscription, and keeps ${rival ? titleOf(rival.subscription) : 'another version'} from installing: ${contested}.`,
      fix: {
        summary:
          'Delete the leftover CSV: a new Subscription cannot adopt it, and then installs afresh. The operator is down until then; its CRDs and custom resources stay.',
        commands: [model.kubectl.on(object, 'delete')],
      },
    },
  };
}

export const conflicts: Reader = (context) => {
  const { model, namespace, clauses } = context;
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

  const removed = installed.find((name) => model.view.get(Kinds.Csv, namespace, name).state === 'absent');
  if (removed) return [{ stale: `ClusterServiceVersion ${removed} no longer exists` }];
  const upgrades = installed.map((name) => Link.upgrade(namespace, name)).filter((link) => model.isBroken(link));
  if (upgrades.length > 0) return [{ effectOf: upgrades }];

  const contested = {
    api: `both provide ${conflict.name}`,
    package: `both come from package ${conflict.name}`,
    other: 'they exclude each other',
  }[conflict.over];
  const orphans = unsubscribed.filter((name) => listed.length === 0 || names.map(csvStem).includes(csvStem(name)));
  if (orphans.length > 0) return orphans.map((name) => leftover(context, name, contested));

  const absentee = wants.find((named) => !installNamedBy(context, named));
  if (absentee) return [gone(absentee)];
  const wanting = wants.map((named) => installNamedBy(context, named)).filter(present);
  const newestFirst = sortBy(unique(wanting), ({ subscription }) => -toMs(subscription.metadata.creationTimestamp));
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
          commands: [model.kubectl.on(subscription, 'delete')],
          edits: subscription,
        },
      },
    },
  ];
};
