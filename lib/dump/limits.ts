import { InputError } from '@/lib/text/input-error';

const MIB = 1024 ** 2;

/** Far above any real dump, and low enough that a hostile one cannot take the machine. */
export const LIMITS = {
  bytes: 64 * 1024 * MIB,
  files: 1_000_000,
  folderDepth: 64,
  archiveDepth: 3,
  /** How many times larger than its packed form a stream may be, once it is past `ratioFrom` bytes. */
  ratio: 300,
  ratioFrom: 256 * MIB,
  valueDepth: 200,
  /** Values that YAML aliases may add to one object. */
  aliasedValues: 100_000,
  /** Values that a file may stand for through aliases, for each character that it has. */
  aliasedValuesPerCharacter: 10,
  /** Characters of earlier items that are kept for their anchors. */
  anchoredSize: 8 * MIB,
  /** Items of one list that are held until its end says what they are. A cluster has at most 150,000 pods. */
  itemsWithoutKind: 300_000,
  /** Lists in one file. */
  lists: 100_000,
  /** Characters in one object. The API server takes none over 3 MiB. */
  objectSize: 32 * MIB,
  /** What has to be held whole: a snapshot file, or a zip archive that arrives as a stream. */
  heldBytes: 500 * MIB,
};

/** Refuses the whole input. Any other error costs only the file that it is in. */
export class LimitError extends InputError {}

export function tooDeep(): LimitError {
  return new LimitError(`its values nest more than ${LIMITS.valueDepth} deep`);
}

export function formatBytes(bytes: number): string {
  return bytes >= 1024 * MIB ? `${Math.round(bytes / 1024 / MIB)} GiB` : `${Math.round(bytes / MIB)} MiB`;
}
