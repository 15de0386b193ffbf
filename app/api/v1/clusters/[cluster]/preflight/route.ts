import { clusterRoute, json, problem } from '@/app/api/replies';
import { loaders } from '@/lib/monitor/handoff';
import { NO_ANSWER_STATUSES } from '@/lib/report/why';

export const GET = clusterRoute(async (monitor, query) => {
  if (query.has('at')) return problem(400, 'History keeps no objects, so this route takes no at.');
  const drain = query.has('drain') ? query.getAll('drain').join() : undefined;
  const answer = await loaders().preflightFor(monitor, { ...Object.fromEntries(query), drain });
  return 'error' in answer ? problem(NO_ANSWER_STATUSES[answer.reason], answer.error) : json(answer);
});
