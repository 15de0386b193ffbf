import type { Report } from '@/lib/report/schema';
import { sortBy } from '@/lib/text/collections';

/** What links, silences and alerts hold of a report, as text that reads well in a diff. */
export function goldenOf({ findings }: Report): string {
  return sortBy(findings, ({ id }) => id)
    .flatMap(({ id, severity, confidence, causedBy }) => [
      `${id} ${severity} ${confidence}\n`,
      ...causedBy.map((cause) => `    caused by ${cause}\n`),
    ])
    .join('');
}
