import { distance } from 'fastest-levenshtein';
import { sortBy, unique } from './collections';
import { listOf } from './words';

const MAX_SIMILAR = 3;
/** A shorter name is part of too many others. */
const SHORTEST_PART = 4;

/** The names that a person may have meant: a typo away, or with a prefix or suffix more or less. The nearest come first. */
export function similarNames(wanted: string, names: string[]): string[] {
  const contains = (whole: string, part: string) => part.length >= SHORTEST_PART && whole.includes(part);
  const isSimilar = (name: string) =>
    distance(wanted, name) <= Math.ceil(wanted.length / 4) || contains(name, wanted) || contains(wanted, name);
  const similar = unique(names).filter((name) => name !== wanted && isSimilar(name));
  return sortBy(similar, (name) => distance(wanted, name), String).slice(0, MAX_SIMILAR);
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(wanted: string, names: string[]): string {
  const similar = similarNames(wanted, names);
  return similar.length > 0 ? ` Similar: ${listOf(similar)}.` : '';
}
