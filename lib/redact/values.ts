import { type NameKind, wordsOf } from './names';

const PLACEHOLDER =
  /^(?:|true|false|null|nil|none|undefined|<[a-z _-]{1,30}>|\*+|\W?redacted\W?|\[[redact]*…?|\$\(\w+\)|\$\{[\w.]+\}|\{\{[^{}]*\}\}|%[svq]|0xc[\da-f]{9}|…|\.\.\.)$/i;
const SHELL_VARIABLE = /^\$[A-Z_]+$/;
const MOUNTED_PATH =
  /^\/(?:etc|var|tmp|run|home|opt|mnt|usr|root|app|vault|secrets?|certs?|config|data)(?:\/[\w.@-]*)*$/;
const PATH = /^[.~]{0,2}(?:\/[a-z._-]+\d{0,2}){2,}$/;
export const FILE = /^[\w./-]+\.(?:key|pem|crt|json|ya?ml|txt|conf)$/;
const OBJECT_NAME = /^(?:[a-z\d][a-z\d-]{0,62}\/)?[a-z\d][a-z\d.-]{0,252}$/;
/** A word, a short one with digits such as `s3` or `oauth2`, or a suffix in the alphabet that Kubernetes generates. */
const NAME_PART = /^(?:[a-z]{0,24}\d{0,2}|[a-z\d]{1,5}|[b-df-hj-np-tv-z24-9]{6,10})$/;
const ONE_WORD_NAME =
  /^(?:[a-z]{1,24}|[a-z]{1,3}\d|(?:[a-z]*db|cluster|redis|mysql|postgres|mongo|kafka|etcd|node|tenant|cert)\d{1,2})$/;
const ALGORITHM = /^(?:base|sha|md|aes|rsa|oauth|argon|pbkdf|pkcs|v)-?\d+(?:alpha\d|beta\d|id)?$/i;

/** Whether a value says only that there is none, or where it is. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || SHELL_VARIABLE.test(value);
}

export function isObjectName(value: string): boolean {
  return OBJECT_NAME.test(value);
}

/** `orders-db` and `default-token-x7k2p`, but not `hunter2`, although a Secret could have that name too. */
export function isReadableName(value: string): boolean {
  if (!isObjectName(value)) return false;
  const parts = value.split(/[/.-]/);
  if (parts.length === 1) return ONE_WORD_NAME.test(value);
  return parts.every((part) => NAME_PART.test(part)) && parts.some((part) => /^[a-z]+\d?$/.test(part));
}

/** A name that nobody would choose as a credential. */
function isSurelyName(value: string): boolean {
  return isReadableName(value) && /\/|-(?:tls|certs?|ca|credentials|creds|auth|config)$/.test(value);
}

/** Whether it has a long run of letters and digits that makes no words. */
export function looksGenerated(value: string): boolean {
  if (!/^[\w+/=.~%-]+$/.test(value) || (!/[A-Z]/.test(value) && /[/.]/.test(value))) return false;
  if (/^[\da-f]{20,}$/i.test(value)) return true;
  const runs = value.match(/[A-Za-z\d+]{12,}/g) ?? [];
  return runs.some((run) => /[A-Za-z]/.test(run) && (run.match(/\d+|[A-Z](?![a-z]{2})/g) ?? []).length > 3);
}

/** One word of letters and digits that is no readable name, such as `hunter2`. */
export function looksLikePassword(value: string): boolean {
  return /^(?=.*\d)(?=.*[a-z])[\w!@#$%^&*+-]{6,}$/i.test(value) && !isReadableName(value) && !ALGORITHM.test(value);
}

/** The encoding of a Secret's `data`. A word such as `Deployed` is valid base64 too. */
export function looksBase64(value: string): boolean {
  return (
    value.length % 4 === 0 &&
    /^[A-Za-z\d+/]+={0,2}$/.test(value) &&
    !/^(?:[a-z/]+|(?:[A-Z][a-z]{2,})+|\d+)$/.test(value)
  );
}

/**
 * Whether the value of a name is masked. Logs say `secret=orders-db` of an object, so in `text` a readable name stays.
 * A `field` called `secret` holds the credential about as often, so there the name has to be beyond doubt.
 */
export function isCredential(name: string, kind: NameKind, value: string, where: 'text' | 'field'): boolean {
  if (isPlaceholder(value) || MOUNTED_PATH.test(value)) return false;
  const words = wordsOf(name);
  // A quota, or the totals of a test run.
  if (/^\d{1,3}$/.test(value) && /(?:secrets|tokens|keys|credentials|^pass)$/.test(words)) return false;
  if (kind === 'password') return !(name === 'PWD' && value.startsWith('/'));
  if (isSurelyName(value) && !words.endsWith('key')) return false;
  if (PATH.test(value) || FILE.test(value) || /^https?:\/\/[^@?]*$/.test(value)) return false;
  // `secretKey: password` says which key of a Secret to read.
  if (kind === 'token') return !(words.endsWith('key') && /^(?:password|username|token)$/.test(value));
  if (kind === 'key') return looksGenerated(value);
  const mayBeName = kind === 'reference' || where === 'text' || /(?:secrets|auth)$/.test(words);
  const isName = (part: string) => isReadableName(part) || (isObjectName(part) && part.includes('/'));
  return !(mayBeName && value.split(/, ?/).every(isName));
}
