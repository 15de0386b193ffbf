import { opensCollection, valuesIn } from './collections';
import { QUOTE } from './extent';
import { maskSpans, type Span } from './spans';
import { looksBase64, looksLikePassword } from './values';

// A Secret that was logged whole. Its keys can have any name, so its values are known only by where they are.

export const SECRET_TYPE = String.raw`(?:Opaque|kubernetes\.io/(?:tls|dockerc|basic-auth|ssh-auth|service-account-token)[a-z]*|helm\.sh/release\.v1|bootstrap\.kubernetes\.io/token)`;

const DATA = new RegExp(
  [
    String.raw`(?:\b|(?<=\\[nt]))(?:string_?|binary_?|secret_?)?data${QUOTE}?(?: ?(?:=>|[:=]) {0,8}| (?=map\[))`,
    // Go's %v prints no field names: a map of byte lists, or the two maps before the Secret's type.
    String.raw`(?=map\[[\w.-]{1,253}:\[\d{1,3} \d{1,3} \d|map\[string\]\[\](?:byte|uint8)\{)`,
    String.raw`(?=map\[[^[\]]{1,2000}\](?: map\[[^[\]]{0,2000}\])? ${SECRET_TYPE}\})`,
  ].join('|'),
  'gi',
);
const HAS_DATA = /data|map\[/i;
const ABOUT_A_SECRET = new RegExp(`secret|${SECRET_TYPE}`, 'i');

export function maskSecretData(text: string): string {
  if (!HAS_DATA.test(text)) return text;
  const spans: Span[] = [];
  let isSecret: boolean | undefined;
  DATA.lastIndex = 0;
  for (let match = DATA.exec(text); match; match = DATA.exec(text)) {
    const start = match.index + match[0].length;
    if (!opensCollection(text, start)) {
      DATA.lastIndex = Math.max(start, match.index + 1);
      continue;
    }
    isSecret ??= ABOUT_A_SECRET.test(text);
    // A list called `data` is not a Secret's. A map may be a ConfigMap's, or any reply's.
    const isSure = !/^data/i.test(match[0]) || (isSecret && !text.startsWith('[{', start));
    const found = valuesIn(text, start, (_, value) => isSure || looksBase64(value) || looksLikePassword(value));
    for (const span of found.spans) spans.push(span);
    DATA.lastIndex = found.next;
  }
  return maskSpans(text, spans);
}
