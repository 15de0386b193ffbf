import { printable } from './words';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Text that stays text in HTML or XML, inside an element or a quoted attribute. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']|[\ufffe\uffff]/g, (character) => ENTITIES[character] ?? '\ufffd');
}
