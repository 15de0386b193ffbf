// Most of a real dump's YAML is text that no check reads. Cutting it out is far cheaper than parsing it.

/** Removes what is indented under each line that `start` matches. Its first group is that line's indentation. */
function withoutBlocks(text: string, start: RegExp, replacement: (block: string) => string): string {
  let kept = '';
  let from = 0;
  for (const match of text.matchAll(start)) {
    if (match.index < from) continue;
    const opening = match.index + match[0].length;
    const outdent = new RegExp(`\\n {0,${match[1]?.length}}[^\\s]`, 'g');
    outdent.lastIndex = opening;
    const end = outdent.exec(text)?.index ?? text.length;
    kept += `${text.slice(from, opening)} ${replacement(text.slice(opening, end))}`;
    from = end;
  }
  return kept + text.slice(from);
}

const SCHEMA = /^( +)openAPIV3Schema:(?=\r?$)/gm;
const FIELD_SET = /^( +)fieldsV1:(?=\r?$)/gm;
const BASE64_LINES = /^ {4,}[A-Za-z\d+/]{64}\r?\n/gm;

/** Gives YAML that projects to the same object. `kind` may be wrong or missing at no cost but time. */
export function prune(text: string, kind: string | undefined): string {
  // What is cut could hold an anchor that is used further down.
  if (/: \*\w+\r?$|- \*\w+\r?$/m.test(text)) return text;
  if (kind === 'ConfigMap') return text.replace(BASE64_LINES, '');
  const lighter = withoutBlocks(text, FIELD_SET, (block) => (block.includes('f:status:') ? '{f:status: {}}' : '{}'));
  return kind === 'CustomResourceDefinition' ? withoutBlocks(lighter, SCHEMA, () => '{}') : lighter;
}
