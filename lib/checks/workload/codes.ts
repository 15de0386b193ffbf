import type { CodeEntry } from '../finding';

export const workloadCodes = {} satisfies Record<string, CodeEntry>;
