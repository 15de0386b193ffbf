import { StringDecoder } from 'node:string_decoder';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** A list is `{ "items": [ {` deep where an item starts. */
const ITEM_DEPTH = 2;

/** Most lists are no longer than this, and are parsed faster whole. */
export const SMALL_LIST_BYTES = 64 * 1024;

export type OnItem = (item: Record<string, unknown>) => 'enough' | undefined;
/** What a list holds besides its items. Undefined if it was not read to its end. */
export type ListEnd = { metadata?: { resourceVersion?: string; continue?: string } } | undefined;

/** Where a scan stands between two chunks. */
interface Position {
  depth: number;
  inTopArray: boolean;
  inString: boolean;
  /** 1 if the next byte is escaped. */
  skip: number;
}

/** The offsets at which an item starts or ends. This loop sees every byte of a cluster, so it keeps to local variables. */
function boundariesIn(chunk: Buffer, position: Position): number[] {
  const boundaries: number[] = [];
  const { length } = chunk;
  let { depth, inString, skip: at } = position;
  while (at < length) {
    const byte = chunk[at++];
    if (inString) {
      if (byte === QUOTE) inString = false;
      else if (byte === BACKSLASH) at += 1;
    } else if (byte === QUOTE) inString = true;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (depth === ITEM_DEPTH - 1) position.inTopArray = byte === OPEN_BRACKET;
      if (depth++ === ITEM_DEPTH && position.inTopArray) boundaries.push(at - 1);
    } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === ITEM_DEPTH && position.inTopArray) {
      boundaries.push(at);
    }
  }
  Object.assign(position, { depth, inString, skip: at - length });
  return boundaries;
}

/** Cuts a list into the texts of its items as its bytes arrive. */
class ItemSplitter {
  /** The document so far, with a 0 for each item. */
  envelope = '';
  private item?: string;
  private readonly position: Position = { depth: 0, inTopArray: false, inString: false, skip: 0 };
  private readonly decoder = new StringDecoder();

  /** The items that end in this chunk. */
  *itemsIn(chunk: Buffer): Generator<string> {
    let start = 0;
    for (const boundary of boundariesIn(chunk, this.position)) {
      const text = this.decoder.end(chunk.subarray(start, boundary));
      start = boundary;
      if (this.item === undefined) this.envelope += `${text}0`;
      else yield this.item + text;
      this.item = this.item === undefined ? '' : undefined;
    }
    const rest = this.decoder.write(chunk.subarray(start));
    if (this.item === undefined) this.envelope += rest;
    else this.item += rest;
  }
}

function parseWhole(bytes: Buffer, onItem: OnItem): ListEnd {
  const list = JSON.parse(bytes.toString());
  return list.items?.some(onItem) ? undefined : list;
}

/**
 * Parses a Kubernetes list item by item as its bytes arrive, so that memory and stalls follow the largest item and not
 * the page. Returns the rest of the document, or nothing if `onItem` has said that it wants no more.
 */
export async function readList(body: AsyncIterable<Buffer>, onItem: OnItem): Promise<ListEnd> {
  const splitter = new ItemSplitter();
  let [held, size] = [[] as Buffer[], 0];
  for await (const chunk of body) {
    held.push(chunk);
    size += chunk.length;
    if (size <= SMALL_LIST_BYTES) continue;
    for (const part of held) for (const item of splitter.itemsIn(part)) if (onItem(JSON.parse(item))) return undefined;
    held = [];
  }
  return size > SMALL_LIST_BYTES ? JSON.parse(splitter.envelope) : parseWhole(Buffer.concat(held), onItem);
}

/** The lines of a stream, without their line breaks. */
export async function* readLines(body: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let pending: Buffer[] = [];
  for await (const chunk of body) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      yield Buffer.concat([...pending, chunk.subarray(start, end)]).toString('utf8');
      pending = [];
      start = end + 1;
    }
    pending.push(chunk.subarray(start));
  }
}
