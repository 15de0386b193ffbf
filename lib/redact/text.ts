export const MASK = '[redacted]';

const CREDENTIAL_WORD =
  'passw(?:or)?d|passphrase|pwd|token|secret|credentials?|(?:api|access|private|account|license)[_-]?key';
const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL_WORD}|(?:^|[_.-])(?:key|pass|auth|dsn|pat)$`, 'i');
/** A name such as `TLS_SECRET_NAME` points at a credential without being one. */
const POINTER_NAME = /(?:name|namespace|ref|file|path|dir|ttl|enabled|expiry|duration|selector)s?$|from-secret$/i;

const ASSIGNMENT = new RegExp(
  `((?:${CREDENTIAL_WORD})[\\w.-]{0,24})(\\\\?["']?(?:=| ?: ?| = ))(\\\\"[^"]{0,4096}?\\\\"|"(?:[^"\\\\]|\\\\.){0,4096}"|'[^']{0,4096}'|[^\\s,;&}\\]]+)`,
  'gi',
);

/** What follows the colon where the name is a host or an image, such as `external-secrets`. */
const PORT_OR_TAG = /^(?:\d{2,5}|v?\d+\.\d+|latest)\b/;

const WORD_OR_API_NAME = /^[A-Z]?[a-z]+(?:\.(?:k8s|[a-z-]+))*:?$/;

const SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g, MASK],
  // The same header, base64-encoded at each of its usual spellings.
  [/LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJ|BFQyBQUklW)[\w+/=]*/g, MASK],
  [/\b(Bearer|Basic) (?=[\w.~+/=-]{0,64}[\d=_.A-Z-])[\w.~+/=-]{8,}/g, `$1 ${MASK}`],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*/g, MASK],
  [/(:\/\/[^\s:/@]{0,128}:)[^\s/]{1,256}@/g, `$1${MASK}@`],
  [/(hooks\.slack\.com\/services\/)[\w/]+/g, `$1${MASK}`],
  [/\b(?:AKIA|ASIA)[A-Z\d]{16}\b|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sha256~|hvs\.|AIza)[\w-]{16,}/g, MASK],
];

export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name) && !POINTER_NAME.test(name);
}

function maskAssignment(whole: string, name: string, separator: string, value: string): string {
  if (POINTER_NAME.test(name) || value.startsWith(MASK.slice(0, -1))) return whole;
  const quote = /^(\\"|"|')/.exec(value)?.[0] ?? '';
  // In "failed to get token: Unauthorized" the colon joins two halves of a sentence.
  const isProse = separator === ': ' && !quote && !/^p(ass|wd)/i.test(name) && WORD_OR_API_NAME.test(value);
  const isPortOrTag = separator === ':' && !/^p(ass|wd)/i.test(name) && PORT_OR_TAG.test(value);
  const isQuota = name === 'secrets' && /^\d+$/.test(value);
  return isProse || isPortOrTag || isQuota ? whole : `${name}${separator}${quote}${MASK}${quote}`;
}

/** Masks tokens, passwords and keys in free text. */
export function maskText(text: string): string {
  return SHAPES.reduce((masked, [shape, mask]) => masked.replace(shape, mask), text).replace(
    ASSIGNMENT,
    maskAssignment,
  );
}

/** Masks the value of a named setting, such as an environment variable. */
export function maskSetting(name: string, value: string): string {
  return isCredentialName(name) && !/^(true|false|)$/.test(value) ? MASK : maskText(value);
}

/** Masks a command line, where a credential can follow its flag as the next word. */
export function maskArguments(words: string[]): string[] {
  return words.map((word, index) => {
    const [, flag, name, value] = /^(--?([\w.-]+)=)(.*)$/s.exec(word) ?? [];
    if (name && value) return flag + maskSetting(name, value);
    const previousFlag = /^--?([\w.-]+)$/.exec(words[index - 1] ?? '')?.[1];
    return previousFlag && !word.startsWith('-') ? maskSetting(previousFlag, word) : maskText(word);
  });
}
