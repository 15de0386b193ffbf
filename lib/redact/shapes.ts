import { isSentenceWord } from './prose';
import { MASK } from './spans';
import { isPlaceholder, looksGenerated, looksLikePassword } from './values';

// Credentials that are known without a name. Every repeat that can fail is bounded, which keeps the search linear.

interface Shape {
  /** A quick test that spares most lines the pattern. */
  hint: RegExp;
  /** The first group stays, and the second is masked. */
  pattern: RegExp;
  unless?(value: string): boolean;
}

const TOKEN_PREFIXES = [
  'gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt)-|xox[abeprs]-|xapp-\\d-|sha256~|hv[sbr]\\.|AIza|ya29\\.|GOCSPX-',
  '[sr]k_(?:live|test)_|whsec_|sk-(?:proj|ant|svcacct)-|dckr_pat_|do[opr]_v1_|glsa_|glc_|shp(?:at|ca|pa|ss)_',
  'pypi-AgE|lin_api_|AGE-SECRET-KEY-|tskey-[a-z]{3,8}-|SG\\.[\\w-]{16,32}\\.',
].join('|');
const TOKENS = [
  `(?:${TOKEN_PREFIXES})[\\w-]{16,}`,
  '(?:npm_|hf_|gsk_|sk-|dapi)[A-Za-z\\d]{30,}',
  '(?:AKIA|ASIA)[A-Z\\d]{16}\\b',
  // A JWT, or a registry's config in base64.
  'eyJ[\\w-]{8,}(?:\\.[\\w-]*){2,4}|eyJhbGci[\\w.-]{8,}|eyJhdXRocyI[\\w+/=]*',
  // The header of a private key in base64, at each of its usual spellings.
  'LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJ|BFQyBQUklW|BPUEVOU1NI|BFTkNSWVBU)[\\w+/=]*',
].join('|');

/** No quote that ends a JSON string. */
const IN_PASSWORD = String.raw`(?:[^\s"]|"(?![,:}\]\s]))`;
const USER = String.raw`(?<![\w.%+@-])[\w.%+@-]{1,64}:(?!//)`;
const ARGUMENT = String.raw`'[^']{1,256}'|"[^"]{1,256}"|[^\s"'\\\]]+`;
const global = (source: string) => new RegExp(source, 'g');

const SHAPES: Shape[] = [
  {
    hint: /PRIVATE KEY/,
    pattern:
      /()(-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|(?=\\{0,7}"(?:[,}]|$))|$))/g,
  },
  {
    hint: new RegExp(`${TOKEN_PREFIXES}|npm_|hf_|gsk_|sk-|dapi|AKIA|ASIA|eyJ|LS0t`),
    pattern: global(String.raw`(^|[^\w-]|\\[nrt]|%[\dA-F]{2})(${TOKENS})`),
  },
  {
    hint: /[Bb]earer|Basic/,
    pattern: /(\b(?:[Bb]earer|Basic)(?: |%20))([\w.~+/-]{8,}=*)/g,
    unless: (value) => /^(?:[A-Z]?[a-z]+(?:[_/-][a-z]+)*[.=]?|[.~]?\/[a-z./-]+)$/.test(value),
  },
  // A URL. After the colon may also come a port, and after the `@` an image's digest.
  {
    hint: /@/,
    pattern: global(
      String.raw`(:\\?/\\?/[^\s:/"'\\[]{0,128}:)(?!\d{1,5}(?:[/?,;')]|\\))((?:[^\s/"]{1,2000}|${IN_PASSWORD}{1,256}?(?:@[^\s/"]{0,64})?))(?=@(?!sha256:))`,
    ),
  },
  {
    hint: /@/,
    pattern: /(:\/\/)([\w.~%+-]{8,256})(?=:?@)/g,
    unless: (user) => !looksGenerated(user) && !looksLikePassword(user),
  },
  { hint: /@/, pattern: /(:\/\/)([\w.~%+-]{20,256})(?=:\[redacted\]@)/g, unless: (user) => !looksGenerated(user) },
  { hint: /%40/, pattern: /(%3A%2F%2F[\w.-]{0,64}%3A)([\w.%-]{1,256})(?=%40)/gi },
  // The DSN of Go's MySQL driver, and others without a scheme.
  {
    hint: /@(?:[a-z\d]{0,12}\(|\/)/,
    pattern: global(String.raw`(${USER})(${IN_PASSWORD}{1,256}?)(?=@(?:(?:tcp[46]?|unix|cloudsql)?\(|/\w))`),
  },
  {
    hint: /@(?!sha\d)[\w.-]{1,253}[:/]/,
    pattern: global(String.raw`(${USER})([^\s"':/]{1,256})(?=@(?!sha\d|v\d)[\w.-]{1,253}(?::\d{2,5}\b|/\w))`),
  },
  // Without a port it may be a user's name, as in `oidc:ann@example.com`.
  {
    hint: /@[a-z]/,
    pattern: global(String.raw`((?<![:/]|[Uu]ser \\{0,7}")${USER})([^\s"':/@]{6,256})(?=@(?!sha\d)[a-z])`),
    unless: (value) => !looksLikePassword(value),
  },
  { hint: /oracle:|sqlplus/, pattern: /((?:oracle:\w{1,8}:|sqlplus )\w{1,64}\/)([^\s@]{1,256})(?=@)/g },
  { hint: /:1521/, pattern: /(\b\w{1,64}\/)([^\s@/]{1,128})(?=@(?:\/\/)?[\w.-]{1,253}:1521)/g },
  // URLs whose path is the credential.
  {
    hint: /slack\.com|discord|telegram|office\.com/,
    pattern:
      /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot|webhook\.office\.com\/webhookb2\/)([\w/:@-]*\w)/g,
  },
  // Commands whose flag for a password is one letter.
  {
    hint: /curl /,
    pattern: global(String.raw`(\s(?:-u|-U|--user|--proxy-user)[ =]?["']?[\w.@-]{0,64}:)(${ARGUMENT})`),
  },
  { hint: / -p/, pattern: global(String.raw`(\b(?:mysql|mariadb)[\w-]{0,12} (?:[^\n;|]{0,200}? )?-p)(${ARGUMENT})`) },
  {
    hint: / -[pwa] /,
    pattern: global(
      String.raw`((?:\b(?:login|mongo\w{0,8}) (?:[^\n;|]{0,200}? )?-p|sshpass -p|redis-cli (?:[^\n;|]{0,200}? )?-a|\bldap[a-z]{3,8} (?:[^\n;|]{0,200}? )?-w) )(${ARGUMENT})`,
    ),
    unless: isSentenceWord,
  },
  {
    hint: /IDENTIFIED |identified /,
    pattern: /(IDENTIFIED (?:WITH \w{1,40} )?(?:BY|AS) \\{0,7}')((?:[^']|''){1,256})(?=')/gi,
  },
  { hint: /[?&]code=/, pattern: /([?&]code=)([\w%/.=-]{16,})/g },
  // A patch of a Secret's data.
  {
    hint: /\/(?:stringD|d)ata\//,
    pattern:
      /("\/(?:stringD|d)ata\/[\w.-]{1,253}\\{0,7}", ?\\{0,7}"value\\{0,7}": ?\\{0,7}")([\w+/=]{4,}(?=\\{0,7}"))/g,
  },
  // Bytes as Go prints them.
  { hint: /\{0x/, pattern: /(\[\](?:byte|uint8)\{)(0x[\da-f]{1,2}(?:, 0x[\da-f]{1,2})*)/g },
  { hint: /\$(?:2[aby]|apr1|argon2)/, pattern: /()(\$(?:2[aby]|apr1|argon2i?d?)\$[\w$./+=,]{16,})/g },
];

const ANY_HINT = new RegExp(SHAPES.map(({ hint }) => hint.source).join('|'));

export function maskShapes(text: string): string {
  if (!ANY_HINT.test(text)) return text;
  let masked = text;
  for (const { hint, pattern, unless } of SHAPES) {
    if (!hint.test(masked)) continue;
    masked = masked.replace(pattern, (whole, kept: string, value: string) =>
      isPlaceholder(value) || value.startsWith(MASK.slice(0, -1)) || unless?.(value) ? whole : kept + MASK,
    );
  }
  return masked;
}
