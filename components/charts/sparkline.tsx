import type { Range } from '@/lib/pages/ranges';
import { sum } from '@/lib/text/collections';
import { count } from '@/lib/text/words';

const BAR = 3;
const HEIGHT = 16;

/** Three paths and no chart library, because the overview draws hundreds. */
export function Sparkline({ counts, range }: { counts: (number | null)[]; range: Range }) {
  const seen = counts.filter((value) => value !== null);
  const top = Math.max(...seen, 3);
  const path = (heightOf: (value: number | null) => number, width: number) =>
    counts
      .map((value, index) =>
        heightOf(value) ? `M${index * BAR} ${HEIGHT}v-${heightOf(value)}h${width}V${HEIGHT}z` : '',
      )
      .join('');
  const label =
    seen.length === 0
      ? 'Restarts over time: not observed'
      : `${count(sum(seen), 'restart')} seen in the last ${range}${seen.length < counts.length ? ', which was not all observed' : ''}`;
  return (
    <svg role="img" aria-label={label} viewBox={`0 0 ${counts.length * BAR} ${HEIGHT}`} className="h-4 w-18 shrink-0">
      <path fill="url(#unobserved)" d={path((value) => (value === null ? HEIGHT : 0), BAR)} />
      <path className="fill-rule" d={path((value) => (value === 0 ? 1 : 0), BAR)} />
      <path className="fill-degraded" d={path((value) => Math.ceil(((value ?? 0) / top) * HEIGHT), BAR - 1)} />
    </svg>
  );
}
