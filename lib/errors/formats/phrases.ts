import { type Format, format, targetOf } from '../cause';
import type { Reason } from '../hints';

// Operators name objects in their own words. These formats only propose a kind and a name: the cluster decides.

/** Up to two words, for "storage class" and "service account". */
const TYPE = String.raw`(?<![\w.-])(?<type>(?:[A-Za-z]{3,20} )?[A-Za-z][A-Za-z\d.]{1,80})(?:\(s\))?`;
const NAME = String.raw`(?:[a-z\d][a-z\d-]{0,62}/)?[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?`;
const QUOTED = String.raw`(?<open>["'\x60[(<]{0,2})(?<name>${NAME})["'\x60\])>]{0,2}(?![\w/-])`;
const IN_NAMESPACE = String.raw`(?: (?:in|from) (?:the )?(?:namespace|ns):? ["']?(?<namespace>[a-z\d-]+)["']?)?`;
const NAMED = `${TYPE}(?: (?:named|called|with name|resource|object))?(?:[:=] ?| |(?<slash>/))${QUOTED}${IN_NAMESPACE}`;
const IS_MISSING =
  "(?:(?:is |was )?not (?:found|present)|(?:which )?do(?:es)?(?: not|n't) exist|is missing|(?:could not|cannot|can't) be found)";

function phrase(reason: Reason, source: string): Format {
  return format(new RegExp(source), ({ type = '', slash, open, name = '', namespace, laterNamespace, detail }) => {
    const isGuess = !open && !/[\d./-]/.test(name);
    return {
      type: 'object',
      reason,
      target: { ...targetOf(type, name, namespace ?? laterNamespace), isGuess, ...(slash && { isPath: true }) },
      detail,
    };
  });
}

/** Without a word such as "missing" beside it, a plain word is only the next word of the sentence. */
const LOOKS_LIKE_NAME = String.raw`(?=["'\x60[(<]|[a-z]*(?:\d|[./-][a-z\d]))`;
const LATER_NAMESPACE = IN_NAMESPACE.replace('<namespace>', '<laterNamespace>');
const KEY = String.raw`(?:key|field|property) ["']?(?<detail>[\w.-]{1,253})["']?`;

export const phrases = [
  phrase('key-missing', `${KEY} (?:${IS_MISSING} )?(?:in|from) (?:the )?${NAMED}`),
  phrase(
    'key-missing',
    `${NAMED} (?:is missing|does not (?:contain|have)|has no|missing) (?:the |a |required )?${KEY}`,
  ),
  phrase('not-found', `${NAMED},?:? ${IS_MISSING}${LATER_NAMESPACE}`),
  phrase(
    'not-found',
    `(?:(?:[Cc]ould not|[Cc]ouldn't|[Cc]annot|[Cc]an't|[Uu]nable to|[Ff]ailed to) (?:find|locate)|[Mm]issing|[Nn]o such) (?:the |required )?${NAMED}`,
  ),
  phrase('not-found', `${TYPE} ${IS_MISSING}: ${QUOTED}${IN_NAMESPACE}`),
  phrase(
    'not-owned',
    `${NAMED} (?:already exists (?:and|but) )?(?:is not|isn't|not|is already) (?:controlled|owned|managed) by`,
  ),
  phrase('mentioned', NAMED.replace(QUOTED, `${LOOKS_LIKE_NAME}${QUOTED}`)),
  format(/\b(?<name>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/, ({ name = '' }) => ({
    type: 'object',
    reason: 'mentioned',
    target: { type: 'uid', name },
  })),
  format(
    /(?:low|not enough|insufficient|out of|no free|no more) (?:free )?(?:disk|storage)[ -]space|disk (?:is )?full/i,
    () => ({
      type: 'fs',
      reason: 'disk-full',
    }),
  ),
];
