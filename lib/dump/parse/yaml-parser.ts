import yaml from 'js-yaml';
import { count } from '@/lib/text/words';
import { LIMITS, LimitError, tooDeep } from '../limits';

// The core schema leaves times as text.
const { merge } = (yaml as unknown as { types: { merge: yaml.Type } }).types;
const OPTIONS = { schema: yaml.CORE_SCHEMA.extend({ implicit: [merge] }), json: true, maxDepth: LIMITS.valueDepth };

/** A long string counts as several values, since each alias to it ends up as a copy. */
const CHARACTERS_PER_VALUE = 32;

/** troubleshoot.sh masks the text of a file, and YAML takes a value that starts with its mask for an alias. */
const BARE_MASK = /(?<=^|[\s[{,])\*{3}HIDDEN\*{3}/g;

function tooManyAliases(): LimitError {
  return new LimitError(`its YAML aliases expand to more than ${count(LIMITS.aliasedValues, 'value')}`);
}

/** How many values there are with every alias expanded. Stops past `limit`: a few lines can stand for billions. */
function expandedSize(root: unknown, limit: number): number {
  const pending = [root];
  let size = 0;
  while (pending.length > 0 && size <= limit) {
    const value = pending.pop();
    if (typeof value === 'string') size += value.length / CHARACTERS_PER_VALUE;
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) {
      size += 1 + (Array.isArray(value) ? 0 : key.length / CHARACTERS_PER_VALUE);
      pending.push(child);
    }
  }
  return size;
}

/** Parses the pieces of one file, each once. An alias may point into an earlier piece. */
export class YamlParser {
  private anchors: object = Object.create(null);
  /** Characters in the pieces that `anchors` keeps in memory. */
  private held = 0;
  private valuesLeft = LIMITS.aliasedValues;

  parse(source: string): unknown {
    const text = source.includes('***HIDDEN***') ? source.replace(BARE_MASK, '<HIDDEN>') : source;
    if (this.held > LIMITS.anchoredSize) {
      this.anchors = Object.create(null);
      this.held = 0;
    }
    this.valuesLeft += text.length * LIMITS.aliasedValuesPerCharacter;
    const mayDefine = text.includes('&') && /(?:^|[\s[{,])&[^\s&]/.test(text);
    const mayAlias = text.includes('*') && (mayDefine || this.held > 0);
    if (mayDefine) this.held += text.length;
    // js-yaml has no option for anchors from outside, but shows its table to a listener.
    const listener = (_: unknown, state: object) => Object.assign(state, { anchorMap: this.anchors });
    const value = load(text, mayDefine || mayAlias ? listener : undefined);
    if (mayAlias) this.spend(value, Math.min(this.valuesLeft, text.length + LIMITS.aliasedValues));
    return value;
  }

  private spend(value: unknown, limit: number): void {
    const size = expandedSize(value, limit);
    if (size > limit) throw tooManyAliases();
    this.valuesLeft -= size;
  }
}

function load(text: string, listener: yaml.LoadOptions['listener']): unknown {
  try {
    return yaml.load(text, { ...OPTIONS, listener });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep();
    // Its own message quotes the lines around the fault, which may hold a secret.
    throw error.reason.includes('maxTotalMergeKeys') ? tooManyAliases() : new SyntaxError(error.reason);
  }
}
