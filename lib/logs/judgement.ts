import { sortBy } from '@/lib/text/collections';
import { MINUTE, toMs } from '@/lib/text/time';
import type { LogDigest, Signature } from './digest';
import { meaningOf } from './meanings';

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

/** The error that ended a run, which is often not its last line. */
export function killerOf(digest: LogDigest): { line: Signature; lastWords: Signature } | undefined {
  const complaints = sortBy(digest.signatures, (signature) => -signature.position).filter(
    ({ message }) => meaningOf(message)?.type !== 'routine' && !SHUTDOWN_NOISE.test(message),
  );
  const closing = complaints.filter(({ position }) => digest.entries - position < 30);
  const lastWords =
    closing.find(({ level }) => level === 'fatal') ??
    closing.find(({ level, message }) => level === 'error' || CONSEQUENCE.test(message));
  if (!lastWords) return undefined;
  if (!CONSEQUENCE.test(lastWords.message)) return { line: lastWords, lastWords };
  const lostElection = meaningOf(lastWords.message)?.type === 'election-lost';
  const earlier = complaints.find(({ message, last }) => {
    const type = meaningOf(message)?.type;
    if (!type || type === 'election-lost' || toMs(lastWords.last) - toMs(last) > 5 * MINUTE) return false;
    return lostElection ? /\b(lock|lease)/i.test(message) : type !== 'lock-error';
  });
  return { line: earlier ?? lastWords, lastWords };
}
