import { MINUTE, toMs } from '@/lib/text/time';
import type { LogDigest } from './digest';

// How much of a log is read, live and in a dump.

/** These last lines are read however old they are: a quiet operator says only once that it leads, or has given up. */
export const LOG_LINES = 1000;
/** Where those lines are younger than this, all of this time is read. */
export const LOG_SPAN_MS = 15 * MINUTE;
/** More than the 10 MiB at which a kubelet rotates a log by default. */
export const LOG_BYTES = 16 * 1024 * 1024;

/** How much time a digest covers. A dump's logs can end after the moment that it is evaluated at. */
export function spanReadMs({ from, until, readAt, skippedMs = 0 }: LogDigest): number | undefined {
  return from ? Math.max(Math.max(toMs(readAt), toMs(until) || 0) - toMs(from) - skippedMs, 0) : undefined;
}
