import { CORE_SCHEMA, load, YAMLException } from 'js-yaml';
import { InputError } from '@/lib/text/input-error';
import { Lines } from './lines';
import { type Config, configSchema } from './schema';

/** Far more than any config holds. Aliases can make a few lines stand for billions. */
const MAX_VALUES = 100_000;
const MAX_DEPTH = 100;

function parseYaml(text: string, fileName: string, { listener }: Lines): unknown {
  try {
    return load(text, { schema: CORE_SCHEMA, listener });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new InputError(`${fileName}${error.mark ? `, line ${error.mark.line + 1}` : ''}: ${error.reason}`);
  }
}

/** A key with nothing after it, as when its entries are commented out, counts as left out. */
function withoutNulls(document: unknown, fileName: string): unknown {
  let values = 0;
  const copy = (value: unknown, depth: number): unknown => {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) throw new InputError(`${fileName}: its aliases expand too far`);
    if (typeof value !== 'object' || value === null) return value ?? undefined;
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    const entries = Object.entries(value).filter(([, child]) => child !== null);
    return Object.fromEntries(entries.map(([key, child]) => [key, copy(child, depth + 1)]));
  };
  return copy(document, 0);
}

/** Parses the config file. Every error names its line. */
export function parseConfig(text: string, fileName: string): Config {
  const lines = new Lines();
  const document = parseYaml(text, fileName, lines);
  const result = configSchema.safeParse(withoutNulls(document, fileName) ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${fileName}, line ${lines.lineOf(document, path)}: ${path.join('.') || 'the file'}: ${issue.message}`;
  });
  throw new InputError(problems.join('\n'));
}
