import { clusterRoute, json } from '@/app/api/replies';
import { loaders } from '@/lib/monitor/handoff';

export const GET = clusterRoute(async (monitor, query) =>
  json(await loaders().preflightPage(monitor, Object.fromEntries(query))),
);
