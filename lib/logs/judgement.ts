import { sortBy } from '@/lib/text/collections';
import { MINUTE, toMs } from '@/lib/text/time';
import type { LogDigest, Signature } from './digest';
import { meaningOf } from './meanings';
import { readingOf } from './readings';

const SHORTEST_SILENCE = 5 * MINUTE;
/** controller-runtime retries at least every 17 minutes. */
const LONGEST_SILENCE = 40 * MINUTE;

/** Whether an error is still going on. Retries back off by doubling, so silence is judged by the error's own rhythm. */
export function isOngoing(signature: Signature, digest: LogDigest): boolean {
  if (!signature.last) return digest.entries - signature.position < 20;
  const patience = Math.min(Math.max(2.5 * signature.longestPause, SHORTEST_SILENCE), LONGEST_SILENCE);
  return toMs(digest.readAt) - toMs(signature.last) <= patience;
}

const SHUTDOWN_NOISE = /error received after stop sequence|context canceled|shutting down|stopping|exit status \d+$/i;
/** Last words that only report the effect of an earlier error. */
const CONSEQUENCE =
  /caches? to (?:be )?sync|cache sync|leader ?election lost|failed to renew lease|Stopped leading|lost (the )?leader/i;

/** Errors this close to the end of a log, in entries or in time, can be what ended it. */
const CLOSING_ENTRIES = 30;
const CLOSING_MS = 5 * MINUTE;

/** An error that only says that something failed, with the reason in a line before it. */
function isBare({ message, trace }: Signature): boolean {
  return !message.includes(': ') && trace.length === 0 && !meaningOf(message) && !readingOf(message);
}

function explanationOf(lastError: Signature, complaints: Signature[]): Signature | undefined {
  const near = complaints.filter(({ last }) => !(toMs(lastError.last) - toMs(last) > CLOSING_MS));
  const known = near.filter(({ message }) => (meaningOf(message)?.type ?? 'election-lost') !== 'election-lost');
  if (meaningOf(lastError.message)?.type === 'election-lost')
    return known.find(({ message }) => /\b(lock|lease)/i.test(message));
  // controller-runtime names the resource in a line of its own, and then panics again.
  if (lastError.message.startsWith('panic: '))
    return near.find(
      ({ message, position }) => message.includes('Observed a panic') && position === lastError.position - 1,
    );
  if (CONSEQUENCE.test(lastError.message)) {
    return (
      known.find(({ message }) => meaningOf(message)?.type !== 'lock-error') ??
      near.find(({ message }) => /failed to (list|watch)/i.test(message))
    );
  }
  const isJustBefore = ({ position, level }: Signature) =>
    level !== 'warning' && position < lastError.position && lastError.position - position < 10;
  return isBare(lastError) ? near.find((other) => isJustBefore(other) && !isBare(other)) : undefined;
}

/** The error that ended a run, which is often not its last line. */
export function fatalLine(digest: LogDigest): { line: Signature; lastError: Signature } | undefined {
  const complaints = sortBy(digest.signatures, (signature) => -signature.position).filter(
    ({ message, level }) =>
      level === 'fatal' || (meaningOf(message)?.type !== 'routine' && !SHUTDOWN_NOISE.test(message)),
  );
  const closing = complaints.filter(({ position }) => digest.entries - position < CLOSING_ENTRIES);
  const lastError =
    closing.find(({ level }) => level === 'fatal') ??
    closing.find(({ level, message }) => level === 'error' || CONSEQUENCE.test(message));
  return lastError && { line: explanationOf(lastError, complaints) ?? lastError, lastError };
}
