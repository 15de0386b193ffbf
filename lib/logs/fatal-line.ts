import { NAMES_ONLY, type Reason } from '@/lib/errors/hints';
import { decidingCause, hasReason, isRoutine, parseError } from '@/lib/errors/parse';
import { sortBy } from '@/lib/text/collections';
import { MINUTE, toMs } from '@/lib/text/time';
import type { LogDigest, Signature } from './digest';

const SHUTDOWN_NOISE = /error received after stop sequence|context canceled|shutting down|stopping|exit status \d+$/i;

/** Errors this close to the end of a log, in entries or in time, can be what ended it. */
const CLOSING_ENTRIES = 30;
const CLOSING_MS = 5 * MINUTE;

const reasonOf = ({ message }: Signature) => decidingCause(parseError(message)).reason;
const isKnown = (signature: Signature) => !NAMES_ONLY.has(reasonOf(signature));

export function saysElectionLost({ message }: Signature): boolean {
  return hasReason(parseError(message), 'election-lost');
}

/** An error that only says that something failed, with the reason in a line before it. */
function isBare(signature: Signature): boolean {
  return !signature.message.includes(': ') && signature.trace.length === 0 && !isKnown(signature);
}

function explanationOf(lastError: Signature, errors: Signature[]): Signature | undefined {
  const near = errors.filter(({ last }) => !(toMs(lastError.last) - toMs(last) > CLOSING_MS));
  const has = (signature: Signature, ...reasons: Reason[]) => hasReason(parseError(signature.message), ...reasons);
  if (saysElectionLost(lastError))
    return near.find((each) => !saysElectionLost(each) && isKnown(each) && /\b(lock|lease)/i.test(each.message));
  // controller-runtime names the resource in a line of its own, and then panics again.
  if (lastError.message.startsWith('panic: '))
    return near.find(
      ({ message, position }) => message.includes('Observed a panic') && position === lastError.position - 1,
    );
  if (has(lastError, 'cache-sync')) {
    const ofWatches = near.filter((each) => !has(each, 'lease-error', 'cache-sync'));
    return (
      ofWatches.find((each) => has(each, 'forbidden', 'no-kind', 'call-failed', 'discovery', 'no-such-host')) ??
      ofWatches.find((each) => has(each, 'watch-failed'))
    );
  }
  const isJustBefore = ({ position, level }: Signature) =>
    level !== 'warning' && position < lastError.position && lastError.position - position < 10;
  return isBare(lastError) ? near.find((other) => isJustBefore(other) && !isBare(other)) : undefined;
}

/** The error that ended a run, which is often not its last line. */
export function fatalLine(digest: LogDigest): { line: Signature; lastError: Signature } | undefined {
  const errors = sortBy(digest.signatures, (signature) => -signature.position).filter(
    ({ message, level }) => level === 'fatal' || !(isRoutine(parseError(message)) || SHUTDOWN_NOISE.test(message)),
  );
  const closing = errors.filter(({ position }) => digest.entries - position < CLOSING_ENTRIES);
  const lastError =
    closing.find(({ level }) => level === 'fatal') ??
    closing.find(
      ({ level, message }) => level === 'error' || hasReason(parseError(message), 'cache-sync', 'election-lost'),
    );
  return lastError && { line: explanationOf(lastError, errors) ?? lastError, lastError };
}
