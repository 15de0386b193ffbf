import type { CodeEntry } from '../finding';

export const olmCodes = {} satisfies Record<string, CodeEntry>;
