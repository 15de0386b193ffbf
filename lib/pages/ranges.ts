import type { Span } from '@/lib/report/timeline';
import { DAY, HOUR, toIso, toMs } from '@/lib/text/time';

export const RANGES = { '1h': HOUR, '6h': 6 * HOUR, '24h': DAY, '7d': 7 * DAY, '30d': 30 * DAY };
export type Range = keyof typeof RANGES;

export function isRange(text: string | undefined): text is Range {
  return text !== undefined && Object.hasOwn(RANGES, text);
}

export function spanOf(range: Range, to: string): Span {
  return { from: toIso(toMs(to) - RANGES[range]), to };
}

/** The shortest range, up to a day, that holds all that was observed. */
export function fittingRange(observed: Span[], to: string): Range {
  const age = toMs(to) - toMs(observed[0]?.from ?? to);
  return (['1h', '6h'] as const).find((range) => age <= RANGES[range]) ?? '24h';
}
