'use client';

import { Bar, BarChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { mostRestarted } from '@/lib/pages/charts';
import { colour, TOOLTIP_STYLE } from './palette';

const NO_MARGIN = { top: 0, right: 0, bottom: 0, left: 0 };

/** It has no axes: each bar stands beside its row in a list that gives the name and the count. */
export default function RankingBars({ ranking }: { ranking: ReturnType<typeof mostRestarted> }) {
  const rows = ranking.map((row) => ({ ...row, others: row.restarts - row.oomKills }));
  const bar = { stackId: 'restarts', barSize: 14, isAnimationActive: false };
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      layout="vertical"
      margin={NO_MARGIN}
      data={rows}
      title="Most restarted operators"
    >
      <XAxis hide type="number" domain={[0, 'dataMax']} />
      <YAxis hide type="category" dataKey="operator" />
      <Tooltip {...TOOLTIP_STYLE} />
      <Bar {...bar} name="OOM kills" dataKey="oomKills" fill={colour('failing')} />
      <Bar {...bar} name="Other restarts" dataKey="others" fill={colour('accent')} />
    </BarChart>
  );
}
