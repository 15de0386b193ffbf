import { decoderFor } from '@/lib/text/decode';
import { formatBytes, LIMITS, LimitError } from '../limits';

export type Bytes = AsyncIterable<Buffer>;

/** At least the first `length` bytes of a stream, and the same stream, still whole. */
export async function peek(bytes: Bytes, length: number): Promise<{ head: Buffer; body: Bytes }> {
  const source = bytes[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  let failure: unknown;
  try {
    for (let size = 0; size < length; ) {
      const { done, value } = await source.next();
      if (done) break;
      chunks.push(value);
      size += value.length;
    }
  } catch (error) {
    // What came before the damage is still worth reading.
    if (chunks.length === 0) throw error;
    failure = error;
  }
  const head = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
  async function* body() {
    yield head;
    if (failure) throw failure;
    yield* { [Symbol.asyncIterator]: () => source };
  }
  return { head, body: body() };
}

export async function* counted(bytes: Bytes, onChunk: (length: number) => void): Bytes {
  for await (const chunk of bytes) {
    onChunk(chunk.length);
    yield chunk;
  }
}

export async function whole(bytes: Bytes, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > LIMITS.heldBytes) throw new LimitError(`${what} is larger than ${formatBytes(LIMITS.heldBytes)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of a stream that starts with `head`, a chunk at a time. */
export async function* decoded(head: Buffer, body: Bytes): AsyncIterable<string> {
  const decoder = decoderFor(head);
  for await (const chunk of body) yield decoder.decode(chunk, { stream: true });
}
