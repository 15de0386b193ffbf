import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, toIso } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';

/** Only there to catch a hang, so long enough for a machine that is busy with other things. */
const PATIENCE_MS = 2 * MINUTE;

/** Polls until `attempt` gives something truthy without throwing, and returns that. */
export async function until<T>(what: string, attempt: () => T | Promise<T>, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (let pause = 25; ; pause = Math.min(pause * 1.5, 500)) {
    let last = '';
    try {
      const result = await attempt();
      if (result) return result as Exclude<NonNullable<T>, false>;
    } catch (error) {
      last = `: ${messageOf(error)}`;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}${last}`);
    await sleep(pause);
  }
}

/** Repeats a request until it fails for this reason, and not a passing one such as a CRD's reload. Returns the error. */
export function failure(reason: string, request: () => Promise<unknown>): Promise<string> {
  return until(`an error that says "${reason}"`, async () => {
    const outcome = await request().then(() => 'there was none', messageOf);
    if (!outcome.includes(reason)) throw new Error(outcome);
    return outcome;
  });
}

/** A Kubernetes timestamp, in whole seconds. A negative age lies in the future. */
export function ago(ms: number): string {
  return toIso(Date.now() - ms).replace(/\.\d+/, '');
}
