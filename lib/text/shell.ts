import { printable } from './words';

/** One shell word that means exactly this text. */
export function shellQuote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  return `'${printable(word).replaceAll('\n', ' ').replaceAll("'", `'\\''`)}'`;
}
