import { clusterRoute, json, withReport } from '@/app/api/replies';

export const GET = clusterRoute((monitor, query) => withReport(monitor, query, json));
