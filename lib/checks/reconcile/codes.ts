import type { CodeEntry } from '../finding';

export const reconcileCodes = {} satisfies Record<string, CodeEntry>;
