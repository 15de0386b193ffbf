import { StringDecoder } from 'node:string_decoder';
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

/** UTF-16 is what PowerShell's `>` writes. Without its mark, it shows as a zero beside each ASCII letter. */
export function encodingOf(head: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const [a, b, c, d] = head;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? 'utf-16be' : 'utf-8';
}

/** Decodes a stream that starts with `head`, a chunk at a time. A byte order mark may stay in the text. */
export function decoderFor(head: Buffer): (chunk: Buffer) => string {
  const encoding = encodingOf(head);
  if (encoding === 'utf-8') {
    // Faster than TextDecoder, and its ASCII takes half the memory.
    const decoder = new StringDecoder();
    return (chunk) => decoder.write(chunk);
  }
  const decoder = new TextDecoder(encoding);
  return (chunk) => decoder.decode(chunk, { stream: true });
}
