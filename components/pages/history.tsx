'use client';

import { Key, Legend, RangePicker } from '@/components/charts/axis';
import { Lanes, StatusStrip } from '@/components/charts/lanes';
import { RankingBars } from '@/components/charts/lazy';
import { colour } from '@/components/charts/palette';
import { IncidentList } from '@/components/findings/past';
import { type PageProps, usePage } from '@/components/live/use-page';
import { ClusterShell } from '@/components/shell/cluster-shell';
import { OperatorLink } from '@/components/shell/frame';
import { Empty, Section } from '@/components/ui/blocks';
import { STATUS_WORDS } from '@/components/ui/status';
import { WORST_FIRST } from '@/lib/report/status';
import { count } from '@/lib/text/words';

export function HistoryPage(props: PageProps<'history'>) {
  const { data, lost } = usePage('history', props);
  const { frame, axis, strips, mostRestarted, incidents, period } = data;
  const aside = <p className="text-xs text-muted">In the last {period}</p>;
  const lanes = strips.map(({ operator, segments }) => ({
    key: operator,
    name: <OperatorLink id={operator} query={{ range: axis.range }} />,
    lane: <StatusStrip axis={axis} segments={segments} />,
  }));
  return (
    <ClusterShell frame={frame} lost={lost} page="history">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h1 className="page-title">History</h1>
        <RangePicker range={axis.range} />
      </div>
      <div className="grid items-start gap-x-5 gap-y-4 lg:grid-cols-2">
        <Section title="Root causes, latest first" aside={aside}>
          {incidents.length > 0 ? (
            <IncidentList incidents={incidents} />
          ) : (
            <Empty>None in the time that was observed.</Empty>
          )}
        </Section>
        <Section title="Most restarted" aside={aside}>
          {mostRestarted.length === 0 ? (
            <Empty>
              No restart in the time that was observed{frame.isRestricted && ', among the pods that you may read'}.
            </Empty>
          ) : (
            <div className="panel space-y-2 p-3 text-xs">
              <div className="grid grid-cols-[minmax(0,3fr)_minmax(0,1fr)] gap-2 sm:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
                <ol className="grid auto-rows-fr">
                  {mostRestarted.map(({ operator, restarts }) => (
                    <li key={operator} className="flex min-h-7 items-center justify-between gap-2 wrap-anywhere">
                      <OperatorLink id={operator} query={{ tab: 'workload', range: period }} />{' '}
                      <span className="shrink-0">{count(restarts, 'restart')}</span>
                    </li>
                  ))}
                </ol>
                <RankingBars ranking={mostRestarted} />
              </div>
              <p className="flex gap-4 text-muted">
                <Key fill={colour('failing')}>OOM kills</Key>
                <Key fill={colour('accent')}>Other restarts</Key>
              </p>
            </div>
          )}
        </Section>
      </div>
      <Section title="Status of each operator">
        <div className="panel space-y-2 p-3">
          <Lanes axis={axis} lanes={lanes} />
          <Legend>
            {WORST_FIRST.map((status) => (
              <Key key={status} fill={colour(status)}>
                {STATUS_WORDS[status]}
              </Key>
            ))}
          </Legend>
        </div>
      </Section>
    </ClusterShell>
  );
}
