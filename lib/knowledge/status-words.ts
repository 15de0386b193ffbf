import { memoizeText } from '@/lib/text/collections';

// The words in which operators write a status. Nothing here names a kind or an API group.

/** `resting` is stopped, suspended or finished; `busy` is work under way. */
export type Tone = 'bad' | 'resting' | 'busy' | 'good';

/** `HEALTH_WARN` and `healthWarn` both become `health warn`. */
export const spaced = memoizeText(5000, (text) =>
  text
    .slice(0, 300)
    .replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$3 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim(),
);

const anyOf = (...words: string[]) => new RegExp(`\\b(?:${words.join('|')})\\b`);

/** Words that mean a fault wherever they stand. */
const FAILURE = anyOf(
  'fail(?:s|ed|ing|ures?)?(?! over)|err(?:ors?|ored)?|exception|degraded|unhealthy|invalid|unrecoverable|fatal|broken',
  'reject(?:ed|ion)|denied|refused|forbidden|unauthori[sz]ed|crash(?:ed|ing)?|back ?off|faulted|faulty|corrupt(?:ed)?',
  'misconfigured|misconfiguration|unschedulable|unreachable|stalled|stuck|timed ?out|deadline exceeded|unsuccessful',
  'aborted',
);

/** Words that mean a fault in a state, but may only explain why an optional part is off. */
const LACK = anyOf(
  'unavailable|offline|(?<!(?:shut|shutting|scaled?|scaling|cool|step|stepping|powered) )down|lost|red|critical|bad',
  'missing|not found|cannot|can t|could not|unable|unsupported|incompatible|insufficient|mismatch|conflict(?:s|ed|ing)?',
  'timeout|exceeded|exhausted|expired|revoked|disconnected|terminal|orphan(?:ed)?|inadmissible|unresolved|already exists',
  'not (?:allowed|permitted|accepted|admitted|valid|healthy|synced|supported|satisfiable)|out of (?:memory|space)|limit reached',
  'non ?compliant|violated',
);

const WARNING = anyOf('warn(?:ings?)?');

const DENIED_FAULT = new RegExp(
  `\\b(?:no|not|non|without|zero|0|ignored?) (?:\\w+ )?(?:${FAILURE.source}|${LACK.source}|${WARNING.source})|\\berror free\\b|${FAILURE.source} 0\\b`,
  'g',
);

const RESTING = anyOf(
  'completed?|finished|done|succeeded|stopped|paused|hibernat\\w+|suspended|disabled|inactive|idle|halted|sleeping',
  'cancel\\w*|skipped|ignored|superseded|archived|standby|shut ?down|powered off|scaled to zero|no traffic|unmanaged',
);

const BUSY = anyOf(
  'pending|waiting|queued|creating|provisioning|initiali[sz]ing|(?:re)?starting|installing|deploying|updating|upgrading',
  'progressing|in ?progress|reconciling|applying|scaling|setting up|not ?ready|not (?:yet|started)|expanding|migrating',
  'restoring|configuring|issuing|bootstrapping|connecting|preparing|stopping|terminating|deleting',
);

const GOOD = anyOf(
  'ready|available|healthy|ok|okay|green|running|active|online|up|operational|normal|stable|live|serving|true|passed',
  'success|successful|successfully|synced|synchroni[sz]ed|in sync|reconciled|valid|accepted|admitted|approved|programmed',
  'established|installed|deployed|applied|created|provisioned|initiali[sz]ed|configured|bound|connected|attached|issued',
  'enabled|registered|updated|started|published|resolved|verified|compliant|exists',
);

const NEGATION = anyOf('not|no|non|never');

const asserted = (text: string) => spaced(text).replace(DENIED_FAULT, 'ok');

export const saysFailure = memoizeText(5000, (text) => FAILURE.test(asserted(text)));
export const saysFault = memoizeText(5000, (text) => saysFailure(text) || LACK.test(asserted(text)));
export const saysFaultOrWarning = (text: string) => saysFault(text) || WARNING.test(asserted(text));

/** What a state such as `CreateFailed` or `Cluster in healthy state` says; undefined if it is not understood. */
export const toneOfState = memoizeText(5000, (text): Tone | undefined => {
  const words = asserted(text);
  if (saysFailure(text)) return 'bad';
  // "Waiting for missing pods" is still waiting.
  if (BUSY.exec(words)?.index === 0) return 'busy';
  if (saysFaultOrWarning(text)) return 'bad';
  if (BUSY.test(words)) return 'busy';
  const isNegated = NEGATION.test(words.replace('no traffic', ''));
  if (RESTING.test(words) && !isNegated) return 'resting';
  // An operator that writes a sentence with "not" in place of a state is saying what is wrong.
  if (isNegated) return /\w+ \w+ not \w+|\w+ not \w+ \w+/i.test(text) && !RESTING.test(words) ? 'bad' : undefined;
  return GOOD.test(words) ? 'good' : undefined;
});

export interface ConditionWords {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

/** Conditions that speak for the whole resource. One such as `BackupReady` can be False because the feature is off. */
const WHOLE =
  /^(resources? |cluster |is )?(ready|available|healthy|synced|reconciled|reconcile success|successful|succeeded|valid|accepted|admitted|programmed|established|installed|applied|resolved refs)$/;

/** Conditions that give advice, or say what could be done with the resource. */
const ADVISORY = /\b(warnings?|deprecat\w+|recommend\w+|(?!(un)?(avail|reach|schedul|recover|st))\w+able)$/;

/** A type may be qualified, as `example.com/Ready` and `ACK.Terminal` are. */
const typeWords = memoizeText(2000, (type) => spaced(type.slice(0, 300).replace(/^.*[./]/, '')));

export const speaksForWhole = (type: string) => WHOLE.test(typeWords(type)) || /^No(Errors|Failures)$/.test(type);

/** The last word decides where it is a good one, as in `FailureDomainsReady`. */
const isBadWhenTrue = memoizeText(2000, (type) => {
  const words = typeWords(type);
  if (/\bnot (ready|available)$/.test(words)) return true;
  return saysFault(words) && (/\b(not|non|to|already)\b/.test(words) || !GOOD.test(words.replace(/^.* /, '')));
});

const isAtRest = (reason: string) =>
  toneOfState(reason) === 'resting' || /^(as expected|successful)$|\bnot (required|needed)$/.test(spaced(reason));

/** What one condition says, by the polarity of its type and by its reason. */
export function toneOfCondition({ type, status, reason = '', message = '' }: ConditionWords): Tone | undefined {
  const [words, value] = [typeWords(type), status.toLowerCase()];
  if (words === 'ready' && value === 'true') return 'good';
  if (ADVISORY.test(words)) return undefined;
  if (isBadWhenTrue(type)) {
    // `Degraded=False` is all that some operators say of a resource that is well.
    if (value === 'false') return 'good';
    return value === 'true' && !isAtRest(reason) ? 'bad' : undefined;
  }
  const isWhole = speaksForWhole(type);
  if (value === 'true') {
    if (saysFailure(reason) && toneOfState(words) !== 'busy') return 'bad';
    if (isWhole) return 'good';
    if (/^(reconciling|progressing)$/.test(words)) return isAtRest(reason) ? 'resting' : 'busy';
    const tone = toneOfState(words);
    // `BackupCompleted` and `AutoscalingDisabled` are about a part, and do not put the resource at rest.
    if (tone === 'resting') return words.includes(' ') ? undefined : tone;
    // A fault word that is left here only names the part, as in `FailureDomainsReady`.
    return tone === 'good' || saysFault(words) ? 'good' : undefined;
  }
  if (value !== 'false' && value !== 'unknown') {
    const tone = toneOfState(status);
    return tone === 'bad' || isWhole ? tone : undefined;
  }
  if (isAtRest(reason)) return isWhole ? 'resting' : undefined;
  if (isWhole) return value === 'false' || saysFailure(reason) ? 'bad' : 'busy';
  const isVerdictAlone = /^(fail(ed|ure)?|error)\b/i.test(message);
  return value === 'false' && (saysFailure(reason) || isVerdictAlone) ? 'bad' : undefined;
}

/** What a field of a status holds, going by its name. */
export type FieldRole = 'state' | 'error' | 'goodFlag' | 'badFlag' | 'past';

export const roleOfField = memoizeText(5000, (key): FieldRole | undefined => {
  const words = spaced(key);
  if (/\b(history|previous|prev|old|desired|target|expected|spec|template|config|events|last applied)\b/.test(words))
    return 'past';
  if (/(^| )(state|status|phase|health|result|outcome|condition)$/.test(words)) return 'state';
  if (/(^| )(errors?|err)( (messages?|msg|reason|details?|description))?$|\bfailure (message|reason)$/.test(words))
    return /\b(max|on|ignored?|total)\b/.test(words) ? undefined : 'error';
  if (/^(is )?(ready|ready to use|healthy|available|synced|valid|succeeded|success|reconciled|compliant)$/.test(words))
    return 'goodFlag';
  const isTally = /\b(time|at|total|attempts?|retries|limit|max|threshold|last|generation|revision)\b/.test(words);
  return /\b(failed|failing|unhealthy|degraded)\b/.test(words) && !isTally ? 'badFlag' : undefined;
});

/** What a field says. `value` is a word, a flag, a number or a count such as `1/3`. */
export function toneOfField(key: string, value: string): Tone | undefined {
  const [, reached, wanted] = /^(\d+) ?\/ ?(\d+)$/.exec(value) ?? [];
  if (wanted) return Number(reached) < Number(wanted) ? 'busy' : 'good';
  const isEmpty = /^(|0|false|none|null|nil|<nil>|n\/a|-|ok)$/i.test(value);
  switch (roleOfField(key)) {
    case 'state':
      return toneOfState(value);
    case 'error':
      return isEmpty || /^no errors?\b/i.test(value) ? undefined : 'bad';
    case 'badFlag':
      return isEmpty ? undefined : 'bad';
    case 'goodFlag':
      if (/^false$/i.test(value)) return /healthy|valid/i.test(key) ? 'bad' : 'busy';
      return toneOfState(value);
    default:
      return undefined;
  }
}
