const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('"\\{}[]');

/** A list is `{ "items": [ {` deep where an item starts. */
const ITEM_DEPTH = 2;

/**
 * Parses a Kubernetes list item by item as its bytes arrive, so that memory and stalls follow the largest item and not
 * the page. Returns the rest of the document, in which `items` is left full of zeros.
 */
export async function readList(
  body: AsyncIterable<Buffer>,
  onItem: (item: Record<string, unknown>) => void,
): Promise<{ metadata?: { resourceVersion?: string; continue?: string } }> {
  const envelope: Buffer[] = [];
  let item: Buffer[] | undefined;
  let depth = 0;
  let inTopArray = false;
  let inString = false;
  let escaped = false;

  const scan = (chunk: Buffer) => {
    let start = 0;
    for (let at = 0; at < chunk.length; at += 1) {
      const byte = chunk[at];
      if (inString) {
        if (escaped) escaped = false;
        else if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (depth === ITEM_DEPTH - 1) inTopArray = byte === OPEN_BRACKET;
        if (depth === ITEM_DEPTH && inTopArray) {
          envelope.push(Buffer.concat([chunk.subarray(start, at), Buffer.from('0')]));
          item = [];
          start = at;
        }
        depth += 1;
      } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
        depth -= 1;
        if (depth === ITEM_DEPTH && item) {
          const last = chunk.subarray(start, at + 1);
          onItem(JSON.parse((item.length > 0 ? Buffer.concat([...item, last]) : last).toString('utf8')));
          item = undefined;
          start = at + 1;
        }
      }
    }
    (item ?? envelope).push(chunk.subarray(start));
  };

  for await (const chunk of body) scan(chunk);
  return JSON.parse(Buffer.concat(envelope).toString('utf8'));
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
