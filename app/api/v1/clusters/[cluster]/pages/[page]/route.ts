import { clusterRoute, json, problem } from '@/app/api/replies';
import { isPageName, pageData } from '@/lib/report/pages';

export const GET = clusterRoute<{ page: string }>((monitor, query, { page }) =>
  isPageName(page)
    ? json(pageData(monitor, page, Object.fromEntries(query)))
    : problem(404, `There is no page ${page}.`),
);
