import type { Report, SignalName } from '@/lib/report/schema';
import { causeTrees, membersOf } from '@/lib/report/tree';
import { groupBy } from '@/lib/text/collections';
import { applicationLifetimes } from './application-certificates';
import { backendsOf } from './backends';
import { lifetimesOf } from './certificates';
import { chartOf, mostRestarted, statusStrip } from './charts';
import { coveragePage } from './coverage';
import { type Frame, frameOf, type Moment, momentOf, type PageQuery, type Source } from './moment';
import { olmInventory } from './olm-cluster';
import { operatorPage } from './operator';
import { overviewPage, worstFirst } from './overview';

const MAX_EPISODES = 100;

function treesAbout({ findings }: Report, signal: SignalName) {
  return causeTrees(findings).filter((tree) => membersOf(tree).some((finding) => finding.signal === signal));
}

function historyPage(source: Source, { report }: Moment, query: PageQuery) {
  const { axis, timeline } = chartOf(source, report.asOf, query);
  const statuses = groupBy(timeline.statuses, ({ operator }) => operator);
  const ids = new Set([...worstFirst(report.operators).map(({ id }) => id), ...statuses.keys()]);
  const roots = timeline.episodes.filter(({ finding }) => finding.causedBy.length === 0 && finding.severity !== 'info');
  return {
    axis,
    strips: [...ids].map((operator) => ({ operator, segments: statusStrip(axis, statuses.get(operator) ?? []) })),
    mostRestarted: mostRestarted(timeline),
    episodes: roots.slice(-MAX_EPISODES).reverse(),
  };
}

const PAGES = {
  overview: overviewPage,
  operator: operatorPage,
  history: historyPage,
  coverage: coveragePage,
  webhooks: (_, { report, diagnosis }) => ({
    trees: treesAbout(report, 'webhooks'),
    backends: diagnosis && backendsOf(diagnosis),
  }),
  certificates: (_, { report, diagnosis }, query) => ({
    trees: treesAbout(report, 'certificates'),
    lifetimes: diagnosis && lifetimesOf(diagnosis, diagnosis.model.inventory.operators),
    applications: diagnosis && applicationLifetimes(diagnosis.model, query),
  }),
  olm: (_, { report, diagnosis }) => ({
    trees: treesAbout(report, 'olm'),
    inventory: diagnosis && olmInventory(diagnosis),
  }),
} satisfies Record<string, (source: Source, moment: Moment, query: PageQuery) => object>;

export type PageName = keyof typeof PAGES;
export type PageData<N extends PageName> = ReturnType<(typeof PAGES)[N]> & { frame: Frame };

export function isPageName(text: string): text is PageName {
  return Object.hasOwn(PAGES, text);
}

/** All that one page of a cluster shows, as plain data. The server renders it, and the browser fetches it anew. */
export function pageData<N extends PageName>(source: Source, name: N, query: PageQuery): PageData<N> {
  const moment = momentOf(source, query.at);
  const content = PAGES[name](source, moment, query) as ReturnType<(typeof PAGES)[N]>;
  return { ...content, frame: frameOf(source, moment) };
}
