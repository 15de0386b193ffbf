import type { OperatorReport, Report, SignalName, Status } from '@/lib/report/schema';
import { WORST_FIRST } from '@/lib/report/status';
import { type CauseTree, causeTrees, treesByOperator } from '@/lib/report/tree';
import { verdictLine } from '@/lib/report/wording';
import { present, sortBy, unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { cardOf } from './cards';
import { causeList, holds } from './causes';
import { type RestartFigure, restartFigures } from './charts';
import type { Moment, PageQuery, Source } from './moment';
import { filtersOf, keepsOperator, keepsTree } from './overview-filters';
import { pageOf } from './paging';
import { outcomeOf, resolvedIncidents } from './past';
import { DEFAULT_REACH, spanOf } from './ranges';
import { sortedBy } from './sorting';

/** Room for more than 100 operators of which most are healthy. */
const PAGE_WEIGHT = 150;
const MAX_HEALED = 5;
const MAX_GAPS = 4;
const MAX_NAMESPACES = 500;

export function worstFirst(operators: OperatorReport[]): OperatorReport[] {
  return sortBy(
    operators,
    ({ status }) => WORST_FIRST.indexOf(status),
    ({ title }) => title,
    ({ id }) => id,
  );
}

const rankOf = (status: Status | 'none') => [...WORST_FIRST, 'none'].indexOf(status);
const bySignal = (name: SignalName) => (operator: OperatorReport) => rankOf(operator.signals[name].status);

const SORT_KEYS = {
  status: ({ status }) => rankOf(status),
  name: ({ title }) => title.toLowerCase(),
  namespace: ({ namespace }) => namespace,
  workload: bySignal('workload'),
  lease: bySignal('lease'),
  webhooks: bySignal('webhooks'),
  certificates: bySignal('certificates'),
  olm: bySignal('olm'),
  reconcile: bySignal('reconcile'),
  expiry: ({ nextExpiry }) => toMs(nextExpiry) || Number.MAX_SAFE_INTEGER,
} satisfies Record<string, (operator: OperatorReport) => string | number>;

/** How much HTML a card takes: each signal in trouble adds a row, and each link holds the id. */
function weightOf({ id, signals }: OperatorReport): number {
  const troubles = Object.values(signals).filter(({ status }) => status !== 'healthy' && status !== 'none');
  return 1 + (troubles.length + Math.max(id.length / 20, 2)) / 8;
}

function causesOf(moment: Moment, query: PageQuery) {
  const filters = filtersOf(query);
  const all = causeTrees(moment.report.findings);
  const isFault = ({ root }: CauseTree) => root.severity !== 'info';
  const kept = all.filter((tree) => keepsTree(filters, tree) || holds(tree, query.finding));
  const notes = kept.filter((tree) => !isFault(tree));
  const faults = all.filter(isFault);
  return {
    faults: { total: faults.length, silenced: faults.filter(({ root }) => root.silenced).length },
    causes: causeList(kept.filter(isFault), moment, query),
    notes: causeList(notes, moment, query, { parameter: 'notes' }),
    verdict: [verdictLine(moment.report), faults[0] && `Worst: ${faults[0].root.headline}`].filter(Boolean).join(' '),
  };
}

/** What the filters can be set to. The namespaces of the worst operators are the last to be left out. */
function choicesOf(operators: OperatorReport[], query: PageQuery) {
  const filters = filtersOf(query);
  const namespaces = unique([filters.namespace, ...operators.map(({ namespace }) => namespace)].filter(present));
  return {
    statuses: WORST_FIRST.map((status) => ({
      status,
      count: operators.filter((operator) => keepsOperator({ ...filters, status }, operator)).length,
    })),
    namespaces: namespaces.slice(0, MAX_NAMESPACES).sort(),
    moreNamespaces: Math.max(namespaces.length - MAX_NAMESPACES, 0),
  };
}

function operatorsOf(report: Report, query: PageQuery, figureOf: (operator: string) => RestartFigure) {
  // Unset where pods were not read.
  const restartsOf = ({ id, restarts }: OperatorReport) => (restarts === undefined ? undefined : figureOf(id));
  const keys = { ...SORT_KEYS, restarts: (operator: OperatorReport) => restartsOf(operator)?.total ?? -1 };
  const [all, filters] = [worstFirst(report.operators), filtersOf(query)];
  const kept = all.filter((operator) => keepsOperator(filters, operator));
  const { sorted, sort } = sortedBy(kept, keys, query.sort, 'status');
  const { rows, paging } = pageOf(sorted, query.page, weightOf, PAGE_WEIGHT);
  const trees = treesByOperator(report);
  const findings = new Map(report.findings.map((finding) => [finding.id, finding]));
  return {
    ...{ sort, paging },
    total: all.length,
    choices: choicesOf(all, query),
    cards: rows.map((operator) => ({
      ...cardOf(operator, trees.get(operator.id) ?? [], findings, report.asOf),
      restarts: restartsOf(operator),
    })),
  };
}

/** Every list is one page long at most, so that its size does not follow the cluster's. */
export function overviewPage(source: Source, moment: Moment, query: PageQuery) {
  const { report } = moment;
  const timeline = source.timeline(spanOf(DEFAULT_REACH, report.asOf), undefined, 'faults');
  const { cards, ...operators } = operatorsOf(report, query, restartFigures(timeline));
  return {
    ...causesOf(moment, query),
    outcome: outcomeOf(source, moment, query.finding),
    operators,
    cards,
    healed: resolvedIncidents(timeline, report, MAX_HEALED),
    gaps: report.gaps.slice(0, MAX_GAPS).map(({ what, state }) => ({ what, state })),
  };
}

export type OverviewCard = ReturnType<typeof overviewPage>['cards'][number];
