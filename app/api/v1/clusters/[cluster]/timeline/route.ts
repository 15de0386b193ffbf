import { clusterRoute, json, notATime, problem } from '@/app/api/replies';
import { parseTime } from '@/lib/pages/moment';
import { spanOf } from '@/lib/pages/ranges';

export const GET = clusterRoute((monitor, query) => {
  const end = query.get('to') ?? monitor.diagnosis.report.asOf;
  const to = parseTime(end);
  if (!to) return notATime('to', end);
  const start = query.get('from') ?? spanOf('24h', to).from;
  const from = parseTime(start);
  if (!from) return notATime('from', start);
  if (from > to) return problem(400, `from (${from}) is after to (${to}).`);
  const timeline = monitor.timeline({ from, to }, query.get('operator') ?? undefined);
  return monitor.historyReadProblem ? problem(503, monitor.historyReadProblem) : json(timeline);
});
