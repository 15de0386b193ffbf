import { RULES } from '@/lib/rules';
import { SIGNALS } from '@/lib/rules/rule';
import { sortBy } from '@/lib/text/collections';

/** The page of each finding code, in the order of the signals. */
export const CODES = sortBy(RULES, ({ signal }) => SIGNALS.indexOf(signal)).map(({ code, signal, docs }) => ({
  code,
  signal,
  ...docs,
}));

export type CodeDocs = (typeof CODES)[number];
