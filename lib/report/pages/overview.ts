import type { Finding, OperatorReport, Report } from '@/lib/report/schema';
import { WORST_FIRST } from '@/lib/report/status';
import { type CauseTree, causeTrees, membersOf } from '@/lib/report/tree';
import { tallyOf, verdictLine } from '@/lib/report/wording';
import { groupBy, sortBy, unique } from '@/lib/text/collections';
import { capitalise } from '@/lib/text/words';
import { chartOf, restartAxis, restartCounts } from './charts';
import type { Moment, PageQuery, Source } from './moment';
import { healedAmong, outcomeOf } from './past';

export interface Card
  extends Pick<
    OperatorReport,
    'id' | 'namespace' | 'title' | 'version' | 'status' | 'signals' | 'restarts' | 'resources'
  > {
  kinds: string[];
  /** The worst root cause that touches it, which may lie with another operator. */
  cause?: Pick<Finding, 'code' | 'title' | 'silenced'> & { elsewhere?: string; others: number };
  sparkline: (number | null)[];
}

const SPARKLINE_BARS = 24;
const MAX_KINDS = 6;
const MAX_HEALED = 5;

/** For each operator, the trees that it has a finding in, worst first. */
export function treesByOperator({ findings, operators }: Report): Map<string, CauseTree[]> {
  // A finding names one operator, but one object can be at fault for several: their signals then repeat its summary.
  const sharers = groupBy(
    operators.flatMap(({ id, signals }) => Object.values(signals).map(({ summary }) => ({ id, summary }))),
    ({ summary }) => summary,
  );
  const touched = causeTrees(findings).flatMap((tree) => {
    const ids = membersOf(tree).flatMap(({ operator, summary }) => [
      ...(operator ? [operator] : []),
      ...(sharers.get(summary) ?? []).map(({ id }) => id),
    ]);
    return unique(ids).map((id) => ({ id, tree }));
  });
  return new Map([...groupBy(touched, ({ id }) => id)].map(([id, own]) => [id, own.map(({ tree }) => tree)]));
}

export function worstFirst(operators: OperatorReport[]): OperatorReport[] {
  return sortBy(
    operators,
    ({ status }) => WORST_FIRST.indexOf(status),
    ({ title }) => title,
    ({ id }) => id,
  );
}

function causeOf(id: string, trees: CauseTree[] = []): Card['cause'] {
  const [worst, ...others] = trees.filter(({ root }) => root.severity !== 'info');
  if (!worst) return undefined;
  const { code, title, operator, object, silenced } = worst.root;
  const elsewhere = operator === id ? undefined : (operator?.split('/')[1] ?? object.name);
  return { code, title, silenced, elsewhere, others: others.length };
}

/** A card has one short line for a signal, so a finding is named there by its title. */
function inBrief(signals: Card['signals'], titles: Map<string, string>): Card['signals'] {
  const brief = Object.entries(signals).map(([name, { status, summary }]) => [
    name,
    { status, summary: titles.get(summary) ?? summary },
  ]);
  return Object.fromEntries(brief);
}

export function overviewPage(source: Source, moment: Moment, query: PageQuery) {
  const { report } = moment;
  const chart = chartOf(source, report.asOf, {});
  const [axis, { timeline }] = [restartAxis(chart), chart];
  const restarts = groupBy(timeline.restarts, ({ operator }) => operator);
  const trees = treesByOperator(report);
  const titles = new Map(report.findings.map(({ summary, title }) => [summary, title]));
  const quiet = restartCounts(axis, [], SPARKLINE_BARS);
  const cards = worstFirst(report.operators).map((operator): Card => {
    const { id, namespace, title, version, status, signals, resources } = operator;
    const own = restarts.get(id);
    return {
      ...{ id, namespace, title, version, status, resources },
      signals: inBrief(signals, titles),
      restarts: operator.restarts,
      kinds: operator.crdKinds.slice(0, MAX_KINDS),
      cause: causeOf(id, trees.get(id)),
      sparkline: own ? restartCounts(axis, own, SPARKLINE_BARS) : quiet,
    };
  });
  return {
    verdict: verdictLine(report),
    tally: capitalise(tallyOf(report)),
    findings: report.findings,
    outcome: outcomeOf(source, moment, query.finding),
    cards,
    sparklineRange: axis.range,
    healed: sortBy(healedAmong(timeline.episodes, report), ({ to = '' }) => to)
      .slice(-MAX_HEALED)
      .reverse(),
    gaps: report.gaps,
  };
}
