import { maskBlocks } from './blocks';

// Finds the lines of a document that is quoted inside one message.

const MAY_OPEN_BLOCK = /: ?(?:[[{]|[|>][+-]?\d?)? ?(?:\r?\n|\\{1,4}n| {3})/;
/** A line break, as it is or escaped. */
const BREAK = /(\r?\n|(?<!\\)\\{1,4}n)/;
/** Where each break was turned into a space, a line starts at an indentation or at a key. */
const FORMER_BREAK =
  /((?<! ) (?= {2})|(?<![ :-]) (?=[\w.-]{1,64}:(?: |$))|(?<=:) (?=[\w.-]{1,64}:(?: [|>][+-]?)? {3}))/;
/** The start of the message, before the document's first key. */
const LEAD = /^.*[^\s-][\s"](?=[\w-]{1,64}:(?: [|>][+-]?)?$)/s;
/** The end of the JSON string that holds the document. */
const TRAIL = /(?<![\\:] ?)"(?:[,}\s].*)?$/s;

export function maskBlocksInText(text: string): string {
  if (!MAY_OPEN_BLOCK.test(text)) return text;
  const lead = LEAD.exec(text.split(BREAK, 1)[0] ?? '')?.[0] ?? '';
  const parts = text.slice(lead.length).split(BREAK.test(text) ? BREAK : FORMER_BREAK);
  const last = parts.pop() ?? '';
  const trail = parts.at(-1)?.includes('\n') ? '' : (TRAIL.exec(last)?.[0] ?? '');
  const lines = [...parts.filter((_, index) => index % 2 === 0), last.slice(0, last.length - trail.length)];
  const masked = maskBlocks(lines).map((line, index) => line + (parts[2 * index + 1] ?? ''));
  return lead + masked.join('') + trail;
}
