import { isRecord, memoizeText } from '@/lib/text/collections';
import { maskText } from './text';

/** The cards of a hundred operators say mostly the same. */
const masked = memoizeText(1000, maskText);

/**
 * Masks every text in a document of our own, such as a finding. The fields that are `kept` stay as they are: links,
 * silences and history hold ids, so an id must not change whatever it looks like.
 */
export function maskDocument<T>(value: T, kept: ReadonlySet<string>): T {
  if (typeof value === 'string') return masked(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskDocument(item, kept)) as T;
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).map(([key, inner]) => [key, kept.has(key) ? inner : maskDocument(inner, kept)]);
  return Object.fromEntries(fields);
}
