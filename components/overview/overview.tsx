'use client';

import { CauseList } from '@/components/findings/cause-list';
import { EpisodeList, OutcomeNotice } from '@/components/findings/past';
import { CopyForChat, ExportMenu } from '@/components/findings/share';
import { useParam } from '@/components/live/url-state';
import { type PageProps, usePage } from '@/components/live/use-page';
import { ClusterShell } from '@/components/shell/cluster-shell';
import { pinnedTime } from '@/components/shell/frame';
import { Empty, Section, UNREAD_WORDS } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { StatusBadge, StatusText } from '@/components/ui/status';
import type { PageData } from '@/lib/pages';
import { isSignal } from '@/lib/pages/tabs';
import { worstOf } from '@/lib/report/status';
import { causeTrees } from '@/lib/report/tree';
import { urls } from '@/lib/report/urls';
import { count } from '@/lib/text/words';
import { CardGrid } from './card-grid';
import { FilterBar } from './filter-bar';
import { type Filters, keepsCard, keepsTree } from './filters';

type Data = PageData<'overview'>;

const GAPS_SHOWN = 4;

function whyNoCause({ frame, cards }: Data): string {
  if (frame.loading) return 'None so far. Still reading the cluster.';
  if (frame.stale) return 'None when the cluster was last seen.';
  if (frame.status !== 'healthy')
    return 'No fault in what could be checked. Not everything could be, so this is no all-clear.';
  return cards.length > 0 ? 'None. Every operator passes its checks.' : 'None.';
}

function whyNoCard({ frame, cards }: Data): string {
  if (cards.length > 0) return 'No operator matches these filters.';
  if (frame.loading) return 'Looking for operators…';
  return frame.status === 'unknown' ? 'No operator was found in what could be read.' : 'This cluster has no operators.';
}

function Causes({ data, filters }: { data: Data; filters: Filters }) {
  const { frame, gaps, healed } = data;
  const all = causeTrees(data.findings);
  const faults = all.filter(({ root }) => root.severity !== 'info');
  const shown = faults.filter((tree) => keepsTree(filters, tree));
  const notes = all.filter((tree) => !faults.includes(tree) && keepsTree(filters, tree));
  const hidden = faults.length - shown.length;
  const coverage = urls.clusterPage(frame.cluster.id, 'coverage', { at: pinnedTime(frame) });
  return (
    <div className="min-w-0 space-y-4">
      <Section
        title="Root causes"
        aside={hidden > 0 && <p className="text-xs text-muted">{hidden} hidden by the filters</p>}
      >
        {faults.length === 0 ? <Empty>{whyNoCause(data)}</Empty> : <CauseList trees={shown} />}
      </Section>
      {notes.length > 0 && (
        <Section title="Notes">
          <CauseList trees={notes} />
        </Section>
      )}
      {healed.length > 0 && (
        <Section title="Resolved">
          <EpisodeList episodes={healed} />
        </Section>
      )}
      {gaps.length > 0 && !frame.loading && (
        <Section title="Not checked" aside={<Link href={coverage}>{count(gaps.length, 'gap')} in coverage</Link>}>
          <ul className="panel divide-y divide-line text-xs">
            {gaps.slice(0, GAPS_SHOWN).map(({ what, state }) => (
              <li key={`${what} ${state}`} className="flex gap-2 px-3 py-1.5">
                <StatusText status="unknown">{UNREAD_WORDS[state]}</StatusText>
                <span className="truncate">{what}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </div>
  );
}

export function Overview(props: PageProps<'overview'>) {
  const { data, lost } = usePage('overview', props);
  const { frame, cards, verdict } = data;
  const signal = useParam('signal');
  const filters = {
    status: useParam('status'),
    signal: isSignal(signal) ? signal : undefined,
    namespace: useParam('namespace'),
  };
  const shown = cards.filter((card) => keepsCard(filters, card));
  const cluster = frame.cluster.id;
  return (
    <ClusterShell frame={frame} lost={lost} page="overview">
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="page-title">{frame.cluster.name}</h1>
        <StatusBadge status={worstOf([frame.status, lost ? 'unknown' : 'none'])} />
        <p className="flex-1 basis-48 truncate text-muted">{data.tally}</p>
        <CopyForChat verdict={verdict} path={(at) => urls.cluster(cluster, { ...filters, at })} />
        <ExportMenu />
      </div>
      <OutcomeNotice outcome={data.outcome} />
      {/* Side by side, so that a cause which comes or goes does not push the cards about. */}
      <div className="grid items-start gap-x-5 gap-y-4 lg:grid-cols-2 xl:grid-cols-[minmax(0,min(43%,52rem))_minmax(0,1fr)]">
        <Causes data={data} filters={filters} />
        <Section title="Operators" aside={<FilterBar cards={cards} filters={filters} />}>
          {shown.length === 0 && <Empty>{whyNoCard(data)}</Empty>}
          <CardGrid
            key={JSON.stringify(filters)}
            {...{ cards, shown, cluster }}
            at={pinnedTime(frame)}
            range={data.sparklineRange}
          />
        </Section>
      </div>
    </ClusterShell>
  );
}
