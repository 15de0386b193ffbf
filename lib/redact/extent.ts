import { matchAt } from './spans';

// Where a value ends. A text may be cut anywhere, so a value that is never closed runs to the end.

/** With the backslashes that each further round of JSON encoding adds. */
export const QUOTE = String.raw`(?:\\{0,7}["'\x60]|&quot;|&#34;|%22|\\u0022)`;
const OPENING_QUOTE = new RegExp(`"""|${QUOTE}`, 'y');

export interface Extent {
  start: number;
  end: number;
  /** Where the text goes on: after the closing quote, if there is one. */
  next: number;
}

export function quotedAt(text: string, position: number): Extent | undefined {
  const quote = matchAt(OPENING_QUOTE, text, position);
  if (!quote) return undefined;
  const start = position + quote.length;
  const mark = quote.replace(/^\\+(?!u)/, '');
  const depth = quote.length - mark.length;
  for (let at = text.indexOf(mark, start); at >= 0; at = text.indexOf(mark, at + 1)) {
    let slashes = 0;
    while (at - slashes > start && text[at - slashes - 1] === '\\') slashes += 1;
    // The string around this one ends first.
    if (slashes < depth) return { start, end: at - slashes, next: at };
    if (slashes % (2 * depth + 2) !== depth) continue;
    // SQL and YAML escape a single quote by doubling it.
    if (mark === "'" && text[at + 1] === "'" && /\w/.test(text[at + 2] ?? '')) at += 1;
    else return { start, end: at - depth, next: at + mark.length };
  }
  return { start, end: text.length, next: text.length };
}

/** A password may hold any punctuation, so a mark ends a value only where something else is seen to begin. */
const END = String.raw`\s|\\{1,8}[nrt]|\\{0,7}["'\x60](?![\w!@#$%^&*])|[,;&](?:\s|$|\\{0,7}["']|[\w.-]{1,40}(?: \w{1,20}){0,2}[=:])|\\u0026|%26|</|,?[)\]}]{1,20}(?:[\s,;:.)\]}"'\\]|$)`;
const BARE_END = new RegExp(END, 'g');

/** The end of a value without quotes, at `limit` at the latest. */
export function bareEnd(text: string, start: number, limit = text.length): number {
  BARE_END.lastIndex = 0;
  return start + (BARE_END.exec(text.slice(start, limit))?.index ?? Math.min(limit, text.length) - start);
}
