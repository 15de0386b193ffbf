import { groupBy, sortBy } from '@/lib/text/collections';
import { type Mark, VERDICTS } from './judge';

/** The count of each verdict by area, in Markdown. */
export function tableOf(marks: Mark[]): string {
  const header = ['area', 'scenarios', ...VERDICTS];
  const areas = [
    ...sortBy(
      groupBy(marks, ({ area }) => area),
      ([area]) => area,
    ),
    ['all', marks] as const,
  ];
  const rows = areas.map(([area, own]) => [
    area,
    own.length,
    ...VERDICTS.map((wanted) => own.filter(({ verdict }) => verdict === wanted).length),
  ]);
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => String(row[column]).length)));
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell, column) => String(cell).padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
