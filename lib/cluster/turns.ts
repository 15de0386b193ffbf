import { setImmediate } from 'node:timers/promises';

/** A few milliseconds of parsing. */
const SLICE_BYTES = 64 * 1024;

let last: Promise<unknown> = Promise.resolve();

/**
 * Waits for a turn of the event loop that no other caller has. Dozens of replies arrive together, and handling them all
 * in one turn would keep a page waiting for their sum.
 */
export function ownTurn(): Promise<unknown> {
  last = last.then(() => setImmediate());
  return last;
}

/** A body in slices, each in a turn of its own. */
export async function* inTurns(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of body)
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      await ownTurn();
      yield chunk.subarray(at, at + SLICE_BYTES);
    }
}
