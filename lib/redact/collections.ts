import { quotedAt } from './extent';
import { isPointerName } from './names';
import { MASK, matchAt, type Span } from './spans';
import { isCredential, isPlaceholder, isReadableName } from './values';

// Maps and lists inside a line, as JSON, Go, Python and Java print them.

const GO_TYPE = String.raw`(?:map\[string\]|\[\]){1,3}(?:interface ?\{\}|[\w.]{1,40})(?=\{)`;
const OPENING = new RegExp(
  String.raw`${GO_TYPE}\{|map\[(?!string\])|&?(?:\w{1,40}\.)?[A-Z]\w{0,40}\{|\{|\[(?!redacted\]|[redact]{0,8}…)`,
  'y',
);
const BYTES = /(?:\d{1,3}|0x[\da-f]{1,2})(?:,? (?:0x[\da-f]{1,2}|\d{1,3}))+(?![\w.])/y;
const KEY_MARK = / ?(?::|=>|=(?![=\s,\]}]|$)) ?/y;
const BARE_KEY = /[\w./-]{1,253}/y;
const BARE_VALUE = /(?:[^\s,\]}\\"]|\\(?![\\"nrt]))+/y;
const SKIPPED = /[\s,:)]+|\\{1,8}[nrt]|\[redacted\]|(?:string|\[\]byte)\(|[bu](?=\\{0,7}['"])/y;

export function opensCollection(text: string, position: number): boolean {
  return matchAt(OPENING, text, position) !== '';
}

/** `{name: db, key: password}` only refers to a credential. */
function isReference(key: string, value: string): boolean {
  if (/^(?:key|user|username|property)$/i.test(key))
    return isReadableName(value.toLowerCase().replace(/^\./, '').replaceAll('_', '-'));
  return isPointerName(key);
}

/** Whether an entry in a map or list of credentials is masked. */
export function isCredentialEntry(key: string, value: string): boolean {
  return !isReference(key, value) && isCredential(key, 'token', value, 'field');
}

/** Finds the values to mask in the map or list at a position. Keys stay. */
export function valuesIn(
  text: string,
  position: number,
  isMasked: (key: string, value: string) => boolean,
): { spans: Span[]; next: number } {
  const spans: Span[] = [];
  let [at, depth, key, isValue] = [position, 0, '', false];
  do {
    const opening = matchAt(OPENING, text, at);
    const skipped = opening || matchAt(SKIPPED, text, at);
    if (skipped || text[at] === '}' || text[at] === ']') {
      if (opening) depth += 1;
      if (!skipped) depth -= 1;
      if (opening || !skipped || skipped === MASK || skipped.includes(',')) isValue = false;
      at += skipped.length || 1;
      continue;
    }
    const quoted = quotedAt(text, at);
    const keyEnd = quoted?.next ?? at + matchAt(BARE_KEY, text, at).length;
    const mark = isValue || keyEnd === at ? '' : matchAt(KEY_MARK, text, keyEnd);
    if (mark) {
      [key, isValue] = [text.slice(quoted?.start ?? at, quoted?.end ?? keyEnd), true];
      at = keyEnd + mark.length;
      continue;
    }
    const bare = quoted ? '' : matchAt(BYTES, text, at) || matchAt(BARE_VALUE, text, at);
    const { start, end, next } = quoted ?? { start: at, end: at + bare.length, next: at + (bare.length || 1) };
    const value = text.slice(start, end);
    if (!isPlaceholder(value) && isMasked(key, value)) spans.push([start, end]);
    [at, isValue] = [next, false];
  } while (depth > 0 && at < text.length);
  return { spans, next: at };
}
