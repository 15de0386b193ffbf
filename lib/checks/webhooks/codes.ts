import type { CodeEntry } from '../finding';

export const webhooksCodes = {} satisfies Record<string, CodeEntry>;
