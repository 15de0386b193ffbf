import type { Finding, OperatorReport } from '@/lib/report/schema';
import { WORST_FIRST } from '@/lib/report/status';
import { type CauseTree, treesByOperator } from '@/lib/report/tree';
import { tallyOf, verdictLine } from '@/lib/report/wording';
import { groupBy, sortBy } from '@/lib/text/collections';
import { capitalise } from '@/lib/text/words';
import { chartOf, restartAxis, restartCounts } from './charts';
import type { Moment, PageQuery, Source } from './moment';
import { outcomeOf, resolvedAmong } from './past';

export interface Card
  extends Pick<
    OperatorReport,
    'id' | 'namespace' | 'title' | 'version' | 'status' | 'signals' | 'restarts' | 'resources'
  > {
  kinds: string[];
  /** The worst root cause that touches it, which may lie with another operator. */
  cause?: Pick<Finding, 'code' | 'headline' | 'silenced' | 'faultOf'> & { elsewhere?: string; others: number };
  sparkline: (number | null)[];
}

const SPARKLINE_BARS = 24;
const MAX_KINDS = 6;
const MAX_HEALED = 5;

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
  const { code, headline, operator, object, silenced, faultOf } = worst.root;
  const elsewhere = operator === id ? undefined : (operator?.split('/')[1] ?? object.name);
  return { code, headline, silenced, faultOf, elsewhere, others: others.length };
}

/** A card has one short line for a signal, so a finding is named there by its title. */
function inBrief(signals: Card['signals'], titles: Map<string, string>): Card['signals'] {
  const brief = Object.entries(signals).map(([name, { findings: [id = ''] = [], ...signal }]) => [
    name,
    { ...signal, summary: titles.get(id) ?? signal.summary },
  ]);
  return Object.fromEntries(brief) as Card['signals'];
}

export function overviewPage(source: Source, moment: Moment, query: PageQuery) {
  const { report } = moment;
  const chart = chartOf(source, report.asOf, {});
  const [axis, { timeline }] = [restartAxis(chart), chart];
  const restarts = groupBy(timeline.restarts, ({ operator }) => operator);
  const trees = treesByOperator(report);
  const titles = new Map(report.findings.map(({ id, title }) => [id, title]));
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
    healed: sortBy(resolvedAmong(timeline.episodes, report), ({ to = '' }) => to)
      .slice(-MAX_HEALED)
      .reverse(),
    gaps: report.gaps,
  };
}
