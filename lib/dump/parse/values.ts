import yaml from 'js-yaml';
import { count } from '@/lib/text/words';
import { formatBytes, LIMITS, LimitError } from '../limits';

// js-yaml, because it is several times faster than the `yaml` package. Its core schema leaves times as text.
const { merge } = (yaml as unknown as { types: { merge: yaml.Type } }).types;
const OPTIONS = { schema: yaml.CORE_SCHEMA.extend({ implicit: [merge] }), json: true, maxDepth: LIMITS.valueDepth };

export function tooDeep(): LimitError {
  return new LimitError(`its values nest more than ${LIMITS.valueDepth} deep`);
}

function tooManyAliases(): LimitError {
  return new LimitError(`its YAML aliases expand to more than ${count(LIMITS.aliasedValues, 'value')}`);
}

/** Aliases share one value, so a few lines can stand for billions. Walks a repeat only until the budget is spent. */
function checkAliases(root: unknown): void {
  const seen = new Set<unknown>();
  const pending = [root];
  let budget = LIMITS.aliasedValues;
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const children = Object.values(value);
    if (seen.has(value)) budget -= children.length;
    if (budget < 0) throw tooManyAliases();
    seen.add(value);
    for (const child of children) pending.push(child);
  }
}

export function parseYaml(text: string): unknown {
  try {
    const value = yaml.load(text, OPTIONS);
    if (text.includes('&') && text.includes('*')) checkAliases(value);
    return value;
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep();
    // Its own message quotes the lines around the fault, which may hold a secret.
    throw error.reason.includes('maxTotalMergeKeys') ? tooManyAliases() : new SyntaxError(error.reason);
  }
}

/** Also reads what only looks like JSON: kubectl's KYAML, or a file with a comma left over from an edit. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseYaml(text);
  }
}

/** The text of one object, gathered from its fragments. */
export class Piece {
  private fragments: string[] = [];
  private size = 0;

  constructor(readonly line: number) {}

  add(fragment: string): void {
    this.size += fragment.length;
    if (this.size <= LIMITS.objectSize) this.fragments.push(fragment);
  }

  /** Undefined, after a call to `broken`, if it cannot be parsed. */
  parse(parse: (text: string) => unknown, broken: (why: string) => void): unknown {
    try {
      if (this.size > LIMITS.objectSize) throw new SyntaxError(`it is larger than ${formatBytes(LIMITS.objectSize)}`);
      return parse(this.fragments.join(''));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      broken(`the object that starts on line ${this.line} cannot be parsed: ${error.message}`);
      return undefined;
    }
  }
}
