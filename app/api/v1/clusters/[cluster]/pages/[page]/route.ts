import { clusterRoute, jsonText, problem } from '@/app/api/replies';
import { loaders } from '@/lib/monitor/handoff';
import type { Source } from '@/lib/pages/moment';
import { memoizeWeakly } from '@/lib/text/collections';

const MAX_SHARED = 20;

/** Every viewer asks at the same moment, and mostly for the same page. */
const answersOf = memoizeWeakly((_: Source['diagnosis']) => new Map<string, string>());

export const GET = clusterRoute<{ page: string }>((monitor, query, { page }) => {
  if (!loaders().isPageName(page)) return problem(404, `There is no page ${page}.`);
  const [answers, key] = [answersOf(monitor.diagnosis), `${page}?${query}`];
  const answer = answers.get(key) ?? JSON.stringify(loaders().pageData(monitor, page, Object.fromEntries(query)));
  if (answers.size < MAX_SHARED) answers.set(key, answer);
  return jsonText(answer);
});
