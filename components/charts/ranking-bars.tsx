'use client';

import { Bar, BarChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { mostRestarted } from '@/lib/pages/charts';
import { clip } from '@/lib/text/words';
import { AXIS_STYLE, colour, TOOLTIP_STYLE } from './palette';

export default function RankingBars({ ranking }: { ranking: ReturnType<typeof mostRestarted> }) {
  const rows = ranking.map((row) => ({ ...row, others: row.restarts - row.oomKills }));
  const bar = { stackId: 'restarts', barSize: 14, isAnimationActive: false };
  return (
    <BarChart responsive width="100%" height="100%" layout="vertical" data={rows} title="Most restarted operators">
      <XAxis {...AXIS_STYLE} type="number" allowDecimals={false} />
      <YAxis
        {...AXIS_STYLE}
        type="category"
        dataKey="operator"
        width={170}
        tickLine={false}
        tickFormatter={(id: string) => clip(id.slice(id.indexOf('/') + 1), 26)}
      />
      <Tooltip {...TOOLTIP_STYLE} />
      <Bar {...bar} name="OOM kills" dataKey="oomKills" fill={colour('failing')} />
      <Bar {...bar} name="Other restarts" dataKey="others" fill={colour('accent')} />
    </BarChart>
  );
}
