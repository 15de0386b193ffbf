import { memoizeText } from '@/lib/text/collections';

/** What the name of a field, variable, flag or header says about its value. */
export type NameKind =
  /** Any text at all, even a plain word. */
  | 'password'
  /** A credential that a program generated. */
  | 'token'
  /** A credential, or the name of the Secret that holds one: `secret`, `credentials`. */
  | 'secret'
  /** Usually the name of a Secret: `passwordSecret`. */
  | 'reference'
  /** Usually harmless, as the key of a map is. */
  | 'key';

/** Every name that has a kind contains one of these, so free text is searched for nothing else. */
export const NAME_STEMS = 'pass|pw|token|secret|cred|key|auth|cookie|sig|dsn|jwt|psk|session|bearer|salt|pat\\b';

/** Matches the last words of a name that `wordsOf` has split. */
const endsIn = (words: string) => new RegExp(`(?:^|-)(?:${words})$`);

const POINTER = endsIn(
  '[a-z]*(?:name|namespace|file|path)s?|refs?|references?|from|dirs?|directory|url|uri|endpoint|host|port|address|' +
    'server|image|arn|ids?|uid|selectors?|labels?|annotations?|prefix|suffix|env|var|header|field|store|class|kind|' +
    'group|version|type|mode|method|format|source|provider|policy|strategy|algorithm|encryption|encoding|audiences?|issuer|' +
    'scopes?|role|region|mount|volume|location|enabled?|disabled?|required|optional|stdin|ttl|timeout|interval|' +
    'period|duration|expiry|expiration|expires|lifetime|at|time|timestamp|seconds|minutes|days|age|length|size|' +
    'count|limit|status|state|reason|message|error|description|degraded|available|progressing',
);
/** `passwordValue` and `API_KEY_2` hold the same as `password` and `API_KEY`. */
const ENCODING = /(?:-(?:values?|data|string|str|text|plain|raw|base64|b64|hex|pem|json|hash|bytes|list|\d+))+$/;
const NO_CREDENTIAL =
  /^(?:max|min|num)-|(?:^|-)existing-(?:\w+-)*secrets?\b|(?:public|idempotency)-?key|(?:page|continue|next)-token$|(?:by|proxy|first|second)-pass$/;
const SECRET_NAME = endsIn('(?:from|pull|tls|ssl|ca|cas|certs?|certificates?|serving|target)-?secrets?');

const PASSWORD = endsIn(
  '[a-z]*(?:passw(?:or)?d|passphrase|passcode)s?\\d*|pass-phrase|(?:db|pg|root|admin|user|bind|require|store|key|ssh|smtp)?(?:pass|pwd?)\\d*|masterauth',
);
const TOKEN = endsIn(
  '[a-z]*tokens?\\d*|jwt|psk|pat|bearer|authorization|cookies?|[a-z]*session-?id|secret-key-base|secret-id|' +
    '[a-z]*(?:api|access|secret|private|license)keys?|' +
    '(?:api|app|application|access|account|secret|private|priv|licen[cs]e|master|encryption|signing|hmac|shared|' +
    'session|auth|client|ssh|tls|routing|integration|subscription|unseal|gossip|admin|storage)-keys?|' +
    '(?:client|webhook|jwt|hmac|shared|signing|session|cookie|api|app|http|consumer|oauth2?|oidc|csrf)-?secrets?',
);
const REFERENCE = endsIn(
  '(?:password|credentials?|creds|token|keys?|auth[a-z]*|admin|[a-z]*user|server|operator|[a-z]*config|bind|s3|' +
    'storage|backup|registry|connection|license|keystore|truststore|external)-secrets?',
);
const SECRET = endsIn('[a-z]*secrets?\\d*|credentials?|creds?|auth');
const KEY = endsIn('keys?|sig|signature|dsn|salt|session');
const WORD_INSIDE = /(?:^|-)(?:passw(?:or)?d|token|secret|credentials?|(?:api|access|private)-?key)-/;

/** `clientSecret`, `CLIENT_SECRET` and `example.com/client-secret` all give `client-secret`. */
export const wordsOf = memoizeText(2000, (name) =>
  name
    .slice(name.lastIndexOf('/') + 1)
    .slice(-100)
    .replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$3-$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '')
    .replace(ENCODING, ''),
);

/** A name such as `secretName` or `TOKEN_TTL` says where a credential is, or something about it. */
export function isPointerName(name: string): boolean {
  const words = wordsOf(name);
  return (POINTER.test(words) && !TOKEN.test(words)) || SECRET_NAME.test(words) || NO_CREDENTIAL.test(words);
}

export const kindOfName = memoizeText(2000, (name): NameKind | undefined => {
  if (isPointerName(name)) return undefined;
  const words = wordsOf(name);
  // A Secret reaches a variable through `valueFrom`, so the variable holds the credential and not a name.
  const isVariable = /^[A-Z\d]+_[A-Z\d_]*$/.test(name);
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  if (REFERENCE.test(words)) return 'reference';
  if (SECRET.test(words)) return isVariable ? 'token' : 'secret';
  if (KEY.test(words)) return isVariable && !/secret-.*key|(?:label|topology|taint)-key/.test(words) ? 'token' : 'key';
  if (WORD_INSIDE.test(words)) return isVariable || /passw(?:or)?d/.test(words) ? 'token' : 'key';
  return undefined;
});

/** Whether each value in a map or list of this name is a credential, whatever its own key. */
export function holdsCredentials(name: string): boolean {
  const [kind, words] = [kindOfName(name), wordsOf(name)];
  // As maps, these two hold settings.
  if (/(?:authorization|cookie)$/.test(words)) return false;
  return kind === 'password' || kind === 'token' || (kind === 'secret' && /cred[a-z]*$/.test(words));
}
