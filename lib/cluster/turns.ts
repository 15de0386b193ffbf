import { setImmediate } from 'node:timers/promises';

// Dozens of replies arrive together, and a thousand watches open at once. Handled in one turn of the event loop, they
// would keep a page waiting for their sum.

/** A few milliseconds of parsing. */
const SLICE_BYTES = 64 * 1024;

/** Each caller goes on in a turn of the event loop that no other has, in the order in which they called. */
function oneForEachTurn(): () => Promise<void> {
  let last = Promise.resolve();
  return () => {
    last = last.then(() => setImmediate());
    return last;
  };
}

export const turnToSend = oneForEachTurn();
/** Apart from the sending, since a reply that waits for long runs into its timeout. */
export const turnToRead = oneForEachTurn();

/** A body in slices, each in a turn of its own. */
export async function* inTurns(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of body)
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      await turnToRead();
      yield chunk.subarray(at, at + SLICE_BYTES);
    }
}
