import { deflateRawSync } from 'node:zlib';
import { timeOfLine } from '@/lib/logs/entries';
import { LOG_BYTES, LOG_LINES, LOG_SPAN_MS } from '@/lib/logs/span';

export interface Packed {
  bytes: Buffer;
  /** The file has earlier lines. */
  isCut: boolean;
}

const BLOCK_LENGTH = 64 * 1024;
/** Going back through a log, the time is looked at once in this many lines. */
const STEP_LINES = 100;

/** Where the line starts that is `count` lines above the one at `start`. */
function linesBack(text: string, start: number, count: number): number {
  let at = start;
  for (let lines = 0; lines < count && at > 0; lines += 1) at = at < 2 ? 0 : text.lastIndexOf('\n', at - 2) + 1;
  return at;
}

/** The first time in the lines from `start` on. Those of a stack trace may have none. */
function timeAt(text: string, start: number, reference: number): number | undefined {
  for (let lines = 0, at = start; lines < STEP_LINES && at < text.length; lines += 1) {
    const end = text.indexOf('\n', at) + 1 || text.length;
    const time = timeOfLine(text.slice(at, end).trimEnd(), reference);
    if (time) return time;
    at = end;
  }
  return undefined;
}

/** Where the part starts that a live read would take: the last lines, and more until they span enough time. */
function startOfTail(text: string): number {
  let start = linesBack(text, text.length, LOG_LINES);
  if (start === 0) return 0;
  // Only differences between times matter here, so any year will do for klog.
  const reference = Date.now();
  let end: number | undefined;
  for (let at = text.length; !end && at > start; ) {
    at = linesBack(text, at, STEP_LINES / 10);
    end = timeAt(text, at, reference);
  }
  if (!end) return start;
  while (start > 0 && Math.abs(end - (timeAt(text, start, reference) ?? end)) < LOG_SPAN_MS)
    start = linesBack(text, start, STEP_LINES);
  return start;
}

/** The end of a log in a dump. */
export class Tail {
  private readonly blocks: string[] = [];
  private length = 0;
  private written = 0;

  write(chunk: string): void {
    const { blocks } = this;
    // A log inside another file comes line by line, and a short line costs more to hold than its length.
    if ((blocks.at(-1)?.length ?? BLOCK_LENGTH) < BLOCK_LENGTH) blocks.push([blocks.pop(), chunk].join(''));
    else blocks.push(chunk);
    this.length += chunk.length;
    this.written += chunk.length;
    while (this.length - (blocks[0]?.length ?? 0) >= LOG_BYTES) this.length -= blocks.shift()?.length ?? 0;
  }

  /** Compressed, since most logs in a dump are of pods that no check will ask about. Undefined if empty. */
  pack(): Packed | undefined {
    const held = this.blocks.join('').slice(-LOG_BYTES);
    const whole = held.length < this.written ? held.slice(held.indexOf('\n') + 1) || held : held;
    const text = whole.slice(startOfTail(whole));
    if (!text) return undefined;
    // Copied, because zlib returns a view of a larger buffer.
    const bytes = Buffer.from(new Uint8Array(deflateRawSync(text, { level: 1 })).buffer);
    return { bytes, isCut: text.length < this.written };
  }
}
