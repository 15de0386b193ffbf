import type { CodeEntry } from '../finding';

export const leaseCodes = {} satisfies Record<string, CodeEntry>;
