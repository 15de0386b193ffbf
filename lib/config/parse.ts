import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import { InputError } from '@/lib/text/input-error';
import { messageOf } from '@/lib/text/words';
import { type Config, configSchema } from './schema';

/** A key with nothing after it, as when its entries are commented out, counts as left out. */
function valuesOf(document: Document, fileName: string): unknown {
  try {
    return document.toJS({ reviver: (_, value) => value ?? undefined });
  } catch (error) {
    throw new InputError(`${fileName}: ${messageOf(error)}`);
  }
}

/** Parses the config file. Every error names its line, which is why this uses `yaml` and not the faster `js-yaml`. */
export function parseConfig(text: string, fileName: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset: number) => `${fileName}, line ${Math.max(lineCounter.linePos(offset).line, 1)}`;
  const [syntaxError] = document.errors;
  if (syntaxError) throw new InputError(`${at(syntaxError.pos[0])}: ${syntaxError.message}`);

  const result = configSchema.safeParse(valuesOf(document, fileName) ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    // A missing key has no line of its own: point at the nearest thing that is there.
    const nodes = path.map((_, cut) => document.getIn(path.slice(0, path.length - cut), true));
    return `${at(nodes.find(isNode)?.range?.[0] ?? 0)}: ${path.join('.') || 'the file'}: ${issue.message}`;
  });
  throw new InputError(problems.join('\n'));
}
