import { isCredentialEntry } from './collections';
import { holdsCredentials, kindOfName } from './names';
import { isSentenceWord } from './prose';
import { MASK } from './spans';
import { isPlaceholder } from './values';

// Values that are on other lines than their name, as in YAML and indented JSON.

/** The kubelet's time, the indentation, a list's dash, a key, and the rest. */
const LINE =
  /^(\d{4}-\d\d-\d\dT[\d:.Z+-]{8,30} )?([ \t]*)(- +)?(?:\\{0,3}["']?([\w./-]{1,253})\\{0,3}["']?:(?:[ \t]+|$))?(.*)$/s;
const SCALAR = /^[|>][+-]?\d?$/;
const DATA = /^(?:string_?)?data$/i;
const NEARBY_LINES = 12;

function parse(line: string) {
  const [, , indent = '', dash = '', key = '', rest = ''] = LINE.exec(line) ?? [];
  return {
    indent: indent.length,
    dash: dash.length,
    key,
    rest: rest.trimEnd(),
    head: line.slice(0, line.length - rest.length),
  };
}
type Line = ReturnType<typeof parse>;

/** The number of the first line after those that belong to the key at `index`. */
function blockEnd(lines: Line[], index: number, { indent, dash, rest }: Line): number {
  const belongs = (line: Line) =>
    line.indent > indent + dash ||
    (line.indent === indent + dash && line.dash > 0 && rest === '') ||
    !(line.key || line.rest);
  let end = index + 1;
  while (end < lines.length && belongs(lines[end] as Line)) end += 1;
  return end;
}

function opensBlock(lines: Line[], index: number, { key, rest }: Line): boolean {
  if (!key) return false;
  if (SCALAR.test(rest)) {
    const above = lines[index - 1];
    const kind = kindOfName(key === 'value' && above?.key === 'name' ? above.rest : key);
    return kind !== undefined && kind !== 'key';
  }
  if (!/^[[{]?$/.test(rest)) return false;
  // A list called `data` is not a Secret's.
  return DATA.test(key) ? rest !== '[' && !lines[index + 1]?.dash : holdsCredentials(key);
}

/** `kind` is just above the data, or just below it where keys are sorted. */
function isConfigMap(lines: Line[], start: number, end: number): boolean {
  const nearby = [...lines.slice(end, end + 2), ...lines.slice(Math.max(0, start - NEARBY_LINES), start).reverse()];
  return nearby.find(({ key }) => key === 'kind')?.rest.includes('ConfigMap') ?? false;
}

/** The lines under "failed to get credentials:" are an error's. */
function isMaskedEntry(key: string, rest: string): boolean {
  const value = rest.replace(/^["']|["'],?$/g, '');
  return isCredentialEntry(key, value) && !value.split(' ').some(isSentenceWord);
}

function maskedRest(rest: string): string {
  if (/^[[\]{},]*$/.test(rest) || SCALAR.test(rest) || rest.startsWith(MASK)) return rest;
  const [, quote = '', value = '', close = ''] = /^(\\{0,3}["'])(.*)(\1,?)$/s.exec(rest) ?? ['', '', rest, ''];
  return isPlaceholder(value.replace(/\\+$/, '')) ? rest : quote + MASK + close;
}

/** Masks what belongs to a name on an earlier line. A line may start with the kubelet's time. Nothing else is masked. */
export function maskBlocks(texts: string[]): string[] {
  if (!texts.some((text) => /:\s{0,8}(?:[[{]|[|>][+-]?\d?)?\s{0,8}$/.test(text.slice(-24)))) return texts;
  const lines = texts.map(parse);
  const masked = [...texts];
  for (let index = 0; index < lines.length; index += 1) {
    const opening = lines[index] as Line;
    if (!opensBlock(lines, index, opening)) continue;
    const [start, end] = [index, blockEnd(lines, index, opening)];
    const isData = DATA.test(opening.key);
    index = end - 1;
    if (isData && isConfigMap(lines, start, end)) continue;
    // In a block of text, what looks like a key is part of the value.
    let textIndent = SCALAR.test(opening.rest) ? opening.indent : Number.POSITIVE_INFINITY;
    for (let at = start + 1; at < end; at += 1) {
      const { indent, key, rest, head } = lines[at] as Line;
      if (!key && !rest) continue;
      if (indent > textIndent) {
        masked[at] = (/^(?:\d\S+ )?[ \t]*/.exec(head)?.[0] ?? '') + MASK;
        continue;
      }
      textIndent = SCALAR.test(rest) ? indent : Number.POSITIVE_INFINITY;
      if (isData || isMaskedEntry(key, rest)) masked[at] = head + maskedRest(rest);
    }
  }
  return masked;
}
