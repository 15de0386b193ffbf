import { isCredentialEntry, opensCollection, valuesIn } from './collections';
import { bareEnd, quotedAt } from './extent';
import { headerValueAt } from './headers';
import { type Mention, mentionAt } from './mentions';
import { holdsCredentials, NAME_STEMS } from './names';
import { type Clause, isProse, isSentenceWord, namesObject } from './prose';
import { maskSpans, matchAt, type Span } from './spans';
import { isCredential, isObjectName, isReadableName, looksGenerated, looksLikePassword } from './values';

const STEM = new RegExp(NAME_STEMS, 'gi');
/** A value is evaluated by its start, so that one which stays is not read to its end again for each name inside it. */
const JUDGED_LENGTH = 330;
/** A mask, also one that was cut short; a variable or template that stands for the value; or YAML's mark for a block. */
const NO_VALUE =
  /\[redacted\]|\[[redact]{0,8}…|[|>][+-]?(?:\s|\\{1,8}n|$)|\$\(\w{1,100}[ )]|\$\{[\w.]{1,100}\}|\{\{ ?[.$][^{}]{1,100}\}\}/y;
const PORT_OR_TAG = /^(?:\d{2,5}|v?\d+\.\d+|latest|main|stable)\b/;
/** After a sentence, brackets hold a list of errors or a server's reply. */
const ERRORS = /\[[^\]]{0,40}: |\[\w{1,40} \w{1,40} |\{\\{0,7}"(?:error|message|code)/y;
const FURTHER_WORDS = /(?: [^\s:="',;{}[\]()\\]{1,128}){1,12}(?=$|[\n\r;}]|\\{1,8}n| [A-Z]\w{0,40}:)/y;

/** `token:x` is also how hosts, images, ARNs and ServiceAccounts are written. */
function isPartOfAddress({ name, kind }: Mention, { before, word }: Clause): boolean {
  if (/(?:^|[^\s:]):$|@$/.test(before) || word.startsWith(':')) return true;
  if (/(?:\/|image[:=]? ?\\*"?)$/.test(before)) return !looksGenerated(word) || /^[\da-f]+$|@/.test(word);
  return /^[a-z\d.-]+$/.test(name) && (kind !== 'password' || name.includes('-')) && PORT_OR_TAG.test(word);
}

/** With only a space after its name, it is the value that has to show that it is one. */
function followsAsValue({ name, kind }: Mention, { before, word }: Clause, isQuoted: boolean): boolean {
  if (kind !== 'password' && kind !== 'token') return false;
  if (/^[a-z\d]+[.-][a-z\d.-]+$/.test(name) || before.endsWith('/')) return false;
  // `Token` is also a kind of custom resource.
  if (name === 'Token' && word.includes('-') && isObjectName(word)) return false;
  if (isQuoted) return kind === 'password' ? !/key $/i.test(before) : /\d/.test(word) && !isReadableName(word);
  const bare = word.replace(/[.:]$/, '');
  return looksGenerated(bare) || (looksLikePassword(bare) && (kind === 'password' || bare.length >= 8));
}

function isValue(mention: Mention, clause: Clause, isQuoted: boolean): boolean {
  const { name, kind, link } = mention;
  const { before, word } = clause;
  const value = isQuoted ? word.replace(/…$/, '') : word.replace(/[.:…]$/, '');
  if (!isCredential(name, kind, value, 'text') || namesObject(kind, { ...clause, word: value })) return false;
  if (link === 'space') return followsAsValue(mention, clause, isQuoted);
  if (isQuoted) return !(link === 'colon' && /\w $/.test(before) && kind !== 'password' && isProse(kind, clause));
  if (link === 'colon') return !isProse(kind, clause);
  if (link === 'tight-colon') return !isPartOfAddress(mention, clause);
  return link !== 'flag' || !(word.startsWith('-') || isSentenceWord(value));
}

/** A password that has a line or a field to itself can have spaces in it. */
function withFurtherWords(text: string, end: number, { kind, link, before }: Mention): number {
  const isField = link === 'tight-colon' || /(?:^|\n|\\n|[;{]|\dZ ) *(?:- )?$/.test(before);
  const further = kind === 'password' && isField ? matchAt(FURTHER_WORDS, text, end) : '';
  return further.split(' ').some(isSentenceWord) ? end : end + further.length;
}

function collectionAt(text: string, { name, kind, link, before, start }: Mention): Span[] | undefined {
  const isList = kind === 'token' && text[start] === '[';
  const isError = link === 'colon' && /\w $/.test(before) && matchAt(ERRORS, text, start) !== '';
  if (!(isList || holdsCredentials(name)) || link === 'space' || isError) return undefined;
  const { spans, next } = valuesIn(text, start, isCredentialEntry);
  // The bracket was only the first character of a password.
  if (/\w/.test(text[next] ?? '')) return [[start, bareEnd(text, next)]];
  return [...spans, [next, next]];
}

/** The spans to mask after a name. An empty span marks how far the text has been read. */
function spansOf(text: string, mention: Mention): Span[] | undefined {
  const { start, before } = mention;
  if (matchAt(NO_VALUE, text, start)) return undefined;
  const header = headerValueAt(text, mention);
  if (header) return header;
  if (opensCollection(text, start)) return collectionAt(text, mention);
  const quoted = quotedAt(text, start);
  const [from, to] = quoted ? [quoted.start, quoted.end] : [start, bareEnd(text, start, start + JUDGED_LENGTH)];
  const clause = { before, word: text.slice(from, Math.min(to, from + JUDGED_LENGTH)), after: text.slice(to, to + 40) };
  if (!isValue(mention, clause, quoted !== undefined)) return undefined;
  return [[from, quoted ? to : withFurtherWords(text, bareEnd(text, start), mention)]];
}

/** Masks the values that follow the name of a credential. */
export function maskAssignments(text: string): string {
  const spans: Span[] = [];
  STEM.lastIndex = 0;
  for (let stem = STEM.exec(text); stem; stem = STEM.exec(text)) {
    const { mention, next } = mentionAt(text, stem.index);
    const found = (mention && spansOf(text, mention)) ?? [];
    for (const span of found) if (span[1] > span[0]) spans.push(span);
    STEM.lastIndex = found.at(-1)?.[1] ?? next;
  }
  return maskSpans(text, spans);
}
