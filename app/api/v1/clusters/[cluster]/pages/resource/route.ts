import { clusterRoute, json } from '@/app/api/replies';
import { resourcePage } from '@/lib/pages/resource';

export const GET = clusterRoute(async (monitor, query) => json(await resourcePage(monitor, Object.fromEntries(query))));
