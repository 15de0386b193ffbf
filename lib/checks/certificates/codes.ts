import type { CodeEntry } from '../finding';

export const certificatesCodes = {} satisfies Record<string, CodeEntry>;
