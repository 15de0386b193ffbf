import { bareEnd, QUOTE } from './extent';
import type { Mention } from './mentions';
import { isSentenceWord } from './prose';
import { MASK, matchAt, type Span } from './spans';
import { isPlaceholder } from './values';

// The two headers whose value is more than one word.

const OPENING = String.raw`(?:\[\]string\{|\[(?!redacted))?${QUOTE}?`;
const SCHEME = new RegExp(
  `${OPENING}(?:Bearer|Basic|token|Digest|Negotiate|NTLM|OAuth|Api-?Key|Key|SSWS|Splunk|GenieKey|SharedKey|Bot|AWS[\\w-]{0,20}) +`,
  'iy',
);
/** A scheme that is not listed, before something that is no word. */
const OTHER_SCHEME = new RegExp(`${OPENING}[A-Za-z][A-Za-z-]{1,24} (?=[\\w+/.-]{0,40}\\d)(?=[\\w+/.=-]{8})`, 'y');
const PARAMETERS = /(?:[\w-]{1,40}=(?:\\{0,7}"[^"]{0,1000}"|[^\s,"'\\\]]+)(?:, ?(?=[\w-]{1,40}=))?)+/y;
const COOKIE_START = new RegExp(`${OPENING}(?=[\\w.%-]{1,100}=)`, 'y');
const COOKIES =
  /[\w.%-]{1,100}=(?:\\{0,7}"[^\s";,]{1,4000}"|[^\s;"'\\\]]*)(?:; ?[\w.%-]{1,100}=(?:\\{0,7}"[^\s";,]{1,4000}"|[^\s;"'\\\]]*))*/y;

/** Undefined where it is no such header, or has no such value. */
export function headerValueAt(text: string, { name, link, start }: Mention): Span[] | undefined {
  if (link === 'space') return undefined;
  if (/cookies?$/i.test(name)) {
    const from = start + matchAt(COOKIE_START, text, start).length;
    const cookies = matchAt(COOKIES, text, from);
    return cookies ? [[from, from + cookies.length]] : undefined;
  }
  const isAuthorization = /authorization$/i.test(name);
  const other = isAuthorization ? matchAt(OTHER_SCHEME, text, start) : '';
  const scheme = matchAt(SCHEME, text, start) || (isSentenceWord(other.trim()) ? '' : other);
  if (!scheme || !(isAuthorization || /bearer/i.test(scheme))) return undefined;
  const from = start + scheme.length;
  if (text.startsWith(MASK, from)) return [[from, from]];
  const end = Math.max(from + matchAt(PARAMETERS, text, from).length, bareEnd(text, from));
  const value = text.slice(from, end);
  return [[isSentenceWord(value) || isPlaceholder(value) ? end : from, end]];
}
