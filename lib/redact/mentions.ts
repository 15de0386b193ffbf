import { QUOTE } from './extent';
import { kindOfName, type NameKind } from './names';
import { matchAt } from './spans';
import { FILE } from './values';

/** What stands between a name and its value. The less it proves, the more the value is examined. */
export type Link = 'assignment' | 'flag' | 'tight-colon' | 'colon' | 'space';

/** The name of a credential in free text, with something after it. */
export interface Mention {
  name: string;
  kind: NameKind;
  link: Link;
  /** The text just before the name. */
  before: string;
  /** Where the value starts, with its quote or bracket. */
  start: number;
}

const MAX_NAME = 100;
const REST_OF_NAME = /[\w.-]*/y;
/** As in `\npassword`, `%26token`, or after a colour code. */
const END_OF_ESCAPE = /(?<=\\)(?:u[\da-f]{4}|[nrt])|(?<=%)[\dA-F]{2}|(?<=[[;])\d{1,3}m/y;
const NAME_CHARACTER = /[\w.-]/;
const COLOUR = String.raw`(?:(?:\x1b|\\{1,4}u001b)\[[\d;]{0,20}m)`;
const CLOSE = String.raw`${QUOTE}?\]?${COLOUR}?`;
const GAP = String.raw`(?:\s|\\{1,8}[nt]){0,40}`;
const sticky = (source: string) => new RegExp(source, 'y');

/** Where the value is the next field or item. Each holds only after the text on its left. */
const PAIRS: [before: RegExp, between: RegExp][] = [
  // {"name": "DB_PASSWORD", "value": …}, in JSON, YAML, Go or Python
  [/(?:name|key)\W{1,20}$|path\W{1,20}[\w/]{1,80}\/$/i, sticky(`${QUOTE}?,?${GAP}${QUOTE}?[Vv]alue${QUOTE}?(?:=|: ?)`)],
  // Go's %v of an EnvVar
  [/\{$/, / (?=[^\s{}]{1,256} (?:nil|<nil>)\})/y],
  [/<$/, />(?=[^<]{1,500}<\/)/y],
  // Python's list of headers
  [/[[ ]\(b?'$/, /', (?=b?'[^']{1,2000}'\))/y],
];
const NEXT_ARGUMENT = sticky(
  String.raw`${QUOTE}, ?(?=${QUOTE}(?!-|[\w.]{1,40}${QUOTE}:))|(?:\n|\\{1,8}n) {0,40}- | +(?![=:])`,
);
const LINKS: [RegExp, Link][] = [
  [sticky(String.raw`${QUOTE}?: ?\{${QUOTE}?value${QUOTE}?: ?`), 'assignment'],
  [sticky(`${CLOSE}: Invalid value: (?=${QUOTE})`), 'assignment'],
  [sticky(String.raw`${CLOSE}(?: {0,40}=> ?| {1,40}:?= {0,8}(?!=)|=|%3[Dd]|\\u003d)`), 'assignment'],
  [sticky(String.raw`${QUOTE}(?:%3A|:(?!\s)| ?: {1,40}(?=${QUOTE}|[[{]))`), 'assignment'],
  [sticky(String.raw`${CLOSE} ?:[ \t]{1,40}`), 'colon'],
  [/:/y, 'tight-colon'],
  [/(?:[ \t]| -> )(?!->)(?:(?:is|was|set to|provided|used|value):? |for (?:user )?[\w"'./-]{1,60}: )?/y, 'space'],
];
/** What Go, Python and Rust print around a string, or a colour code. */
const WRAPPER = sticky(
  String.raw`(?:\(string\) \(len=\d+\) |(?:string|\[\]byte|Some|[A-Z]\w{0,20})\(|[bu])(?=${QUOTE})|${COLOUR}{1,3}`,
);

function linkAt(text: string, end: number, name: string, before: string): [Link, string] | undefined {
  for (const [left, pattern] of PAIRS) {
    const between = matchAt(pattern, text, end);
    if (between && left.test(before)) return ['assignment', between];
  }
  const toArgument = name.startsWith('-') && matchAt(NEXT_ARGUMENT, text, end);
  if (toArgument) return ['flag', toArgument];
  for (const [pattern, link] of LINKS) {
    const between = matchAt(pattern, text, end);
    if (between) return [link, between];
  }
  return undefined;
}

function nameStart(text: string, position: number): number {
  let start = position;
  while (start > 0 && position - start < MAX_NAME && NAME_CHARACTER.test(text[start - 1] ?? '')) start -= 1;
  return Math.min(position, start + matchAt(END_OF_ESCAPE, text, start).length);
}

/** Reads the name around a position. `next` is where the search for another goes on. */
export function mentionAt(text: string, position: number): { mention?: Mention; next: number } {
  const next = position + matchAt(REST_OF_NAME, text, position).length;
  const from = nameStart(text, position);
  if (next - from > 2 * MAX_NAME || text[next - 1] === '.') return { next };
  const word = text.slice(from, next);
  const before = text.slice(Math.max(0, from - 100), from);
  if (before.endsWith('/') && FILE.test(word)) return { next };
  const qualifier =
    /^(?:key|secret)$/i.test(word) && /\b(?:api|access|private|license|client|shared) $/i.exec(before)?.[0];
  const name = (qualifier || '') + word;
  const isQueryParameter =
    /^(?:sig|key|auth|(?:x-\w+-)?signature)$/i.test(name) && /(?:[?&]|&amp;|\\u0026)$/.test(before);
  const kind = isQueryParameter ? 'token' : kindOfName(name);
  const [link, between = ''] = (kind && linkAt(text, next, name, before)) ?? [];
  if (!kind || !link) return { next };
  const start = next + between.length;
  return { mention: { name, kind, link, before, start: start + matchAt(WRAPPER, text, start).length }, next };
}
