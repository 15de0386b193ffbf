export const MASK = '[redacted]';

/** A part of a text, from `start` up to but not including `end`. */
export type Span = [start: number, end: number];

/** What a sticky pattern matches at a position, or the empty string. */
export function matchAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0] ?? '';
}

/** The spans must be in order, and must not overlap. */
export function maskSpans(text: string, spans: Span[]): string {
  let masked = '';
  let position = 0;
  for (const [start, end] of spans) {
    masked += text.slice(position, start) + MASK;
    position = end;
  }
  return masked + text.slice(position);
}
