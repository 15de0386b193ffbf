import type { NameKind } from './names';
import { isObjectName, isReadableName, looksGenerated, looksLikePassword } from './values';

// In "failed to get token: Unauthorized" the colon joins two halves of a sentence, and what follows is no value.

const SENTENCE_WORDS = new Set(
  `a access already an and are argument as at authentication bad because been but by can cannot connection context could
  couldn't dial did disabled does doesn't empty enabled environment eof error expected expired failed failure field file
  flag for forbidden found from get given has have if illegal in incorrect instead internal invalid is it key length lookup
  malformed may mismatch missing must needs no not of ok on open option or parse permission please post provided put read
  refused rejected request required requires resource revoked rpc secret secrets set should specified stat the this
  timed timeout to too unable unauthenticated unauthorized unavailable unexpected unknown unset unsupported value was
  when will with wrong yes denied`.split(/\s+/),
);
const ERROR_NAME = /^[A-Za-z_]*(?:error|exception|denied|invalid|expired|not_?found|fail|unauthori[sz]ed)[A-Za-z_]*$/i;
/** What failed is the object of the verb: not so in "failed to log in with password". */
const FAILED_ACTION =
  /(?:(?:failed|unable|failure|error) to|cannot|can't|could ?not|couldn't|(?:error|failed)(?: while| when)?(?= \w+ing )|\b\w+ing(?= ))(?: (?!with |using |as )[\w"'./-]+){0,5} $/i;
const OBJECT_ACTION = /\b(?:creat|updat|delet|sync|reconcil|watch|patch|miss|mount|cop[yi]|found|for|from|in)\w* $/i;
const OBJECT_KIND = /(?:\/|\b(?:secret|pod|container|job|deployment|service|volume)s? \\*["']?)$/i;
const ABOUT_AN_OBJECT =
  /^\\*["']? (?:not found|(?:is |was )(?:not found|forbidden|missing)|does not|doesn't|already|has no|in namespace)/;
const ADDRESS = /^(?:[\w.-]+:\d{2,5}|\d+(?:\.\d+){3}|\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|[a-z]+:\/\/.*)$/;
const WORD = /^(?:[A-Za-z][a-z']{0,23}|(?:[A-Z][a-z]+){2,6})$/;

export function isSentenceWord(word: string): boolean {
  return SENTENCE_WORDS.has(word.toLowerCase());
}

export interface Clause {
  /** The text just before the name. */
  before: string;
  /** The first word after the colon, and the text just after that word. */
  word: string;
  after: string;
}

/** Whether the words around a value show that it names an object. */
export function namesObject(kind: NameKind, { before, word, after }: Clause): boolean {
  if (!isObjectName(word)) return false;
  if (ABOUT_AN_OBJECT.test(after)) return kind !== 'password' || isReadableName(word);
  return kind === 'secret' && OBJECT_ACTION.test(before) && !looksGenerated(word);
}

/** Whether what follows `name: ` goes on with a sentence. */
export function isProse(kind: NameKind, clause: Clause): boolean {
  const { before, after } = clause;
  const word = clause.word.replace(/^\(|[.:,;…]{1,3}$/g, '');
  if (isSentenceWord(word) || ERROR_NAME.test(word) || ADDRESS.test(word)) return true;
  // The next link of a wrapped error, such as `x509:`; or the next field after an empty one.
  if (/^(?:[A-Za-z][A-Za-z./_-]*\d*:|\d{3}:|i\/o)$/.test(clause.word) || /^[A-Z][A-Za-z]+:/.test(clause.word))
    return true;
  if (/^[1-5]\d\d$/.test(word) && (kind !== 'password' || /^ [A-Z]/.test(after))) return true;
  const goesOn = /^,? (?![\w.-]+[=:]\S)\S/.test(after);
  // The name is the end of an object's, as in `shop/db-password: …`.
  const isSubject = FAILED_ACTION.test(before) || OBJECT_KIND.test(before);
  if (isSubject && kind === 'secret' && isObjectName(word) && !looksGenerated(word)) return true;
  if (kind === 'password') return isSubject && (goesOn || !FAILED_ACTION.test(before)) && WORD.test(word);
  if (isSubject) return !(looksGenerated(word) || looksLikePassword(word) || /^[A-Z\d_]{8,}$|=$/.test(word));
  return goesOn && /^(?:[A-Za-z][a-z'_-]{0,23}|[A-Z]{2,5})$/.test(word);
}
