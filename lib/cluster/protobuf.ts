import { PbfReader } from 'pbf';
import { toIso } from '@/lib/text/time';
import type { ListEnd, OnItem } from './list-stream';

// Kubernetes' protobuf encoding, read into what its JSON would give. Field numbers are those of its generated.proto files.

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';

type Read = (reader: PbfReader) => unknown;
type Fields = Record<number, [name: string, read: Read, isRepeated?: true]>;

/** Fields that are not named are skipped without being looked at. */
function message(fields: Fields) {
  const readField = (tag: number, into: Record<string, unknown>, reader: PbfReader) => {
    const [name, read, isRepeated] = fields[tag] ?? [];
    const value = read?.(reader);
    if (!name || value === undefined) return;
    if (isRepeated) into[name] = [...((into[name] as unknown[] | undefined) ?? []), value];
    else into[name] = value;
  };
  return (reader: PbfReader) => reader.readMessage(readField, {} as Record<string, unknown>);
}

/** Kubernetes writes an unset string as an empty one. */
const text: Read = (reader) => reader.readString() || undefined;
const flag: Read = (reader) => reader.readBoolean();
const integer: Read = (reader) => reader.readVarint(true) || undefined;
const base64: Read = (reader) => Buffer.from(reader.readBytes()).toString('base64');

const timeFields = message({ 1: ['seconds', integer] });
const time: Read = (reader) => {
  const { seconds } = timeFields(reader);
  return seconds ? toIso(Number(seconds) * 1000).replace('.000', '') : undefined;
};

const entryFields = message({ 1: ['key', text], 2: ['value', text] });
const entry: Read = (reader) => {
  const { key, value = '' } = entryFields(reader);
  return [key, value];
};

const jsonFields = message({ 1: ['json', (reader) => JSON.parse(reader.readString())] });

const metadataFields = message({
  1: ['name', text],
  5: ['uid', text],
  6: ['resourceVersion', text],
  7: ['generation', integer],
  8: ['creationTimestamp', time],
  9: ['deletionTimestamp', time],
  11: ['labels', entry, true],
  12: ['annotations', entry, true],
  13: [
    'ownerReferences',
    message({
      1: ['kind', text],
      3: ['name', text],
      4: ['uid', text],
      5: ['apiVersion', text],
      6: ['controller', flag],
    }),
    true,
  ],
  14: ['finalizers', text, true],
  17: [
    'managedFields',
    message({
      1: ['manager', text],
      2: ['operation', text],
      4: ['time', time],
      7: ['fieldsV1', (reader) => jsonFields(reader).json],
      8: ['subresource', text],
    }),
    true,
  ],
});

const metadata: Read = (reader) => {
  const { labels = [], annotations = [], ...rest } = metadataFields(reader) as Record<string, [string, string][]>;
  return { ...rest, labels: Object.fromEntries(labels), annotations: Object.fromEntries(annotations) };
};

const names = message({
  1: ['plural', text],
  2: ['singular', text],
  3: ['shortNames', text, true],
  4: ['kind', text],
  6: ['categories', text, true],
});

const version = message({
  1: ['name', text],
  2: ['served', flag],
  3: ['storage', flag],
  5: ['subresources', message({ 1: ['status', message({})] })],
  7: ['deprecated', (reader) => reader.readBoolean() || undefined],
  8: ['deprecationWarning', text],
});

const service = message({ 1: ['namespace', text], 2: ['name', text], 3: ['path', text], 4: ['port', integer] });
const clientConfig = message({ 1: ['service', service], 2: ['caBundle', base64], 3: ['url', text] });
const webhook = message({ 2: ['clientConfig', clientConfig], 3: ['conversionReviewVersions', text, true] });

const condition = message({
  1: ['type', text],
  2: ['status', text],
  3: ['lastTransitionTime', time],
  4: ['reason', text],
  5: ['message', text],
});

/** Without its schemas, which are nearly all of it. */
const crd = message({
  1: ['metadata', metadata],
  2: [
    'spec',
    message({
      1: ['group', text],
      3: ['names', names],
      4: ['scope', text],
      7: ['versions', version, true],
      9: ['conversion', message({ 1: ['strategy', text], 2: ['webhook', webhook] })],
    }),
  ],
  3: ['status', message({ 1: ['conditions', condition, true], 3: ['storedVersions', text, true] })],
});

const listMetadata = message({ 2: ['resourceVersion', text], 3: ['continue', text] });

/** A reply is "k8s\0" and an envelope. The envelope's field 2 holds the object, and a list's field 2 each item. */
const MAGIC_BYTES = 4;
const [LIST_METADATA, CONTENT] = [1, 2];
/** A tag and a length. */
const LONGEST_HEADER = 11;

const status = message({ 3: ['message', text] });

/** The message of a Status. */
export function statusMessageIn(reply: Buffer): string {
  const reader = new PbfReader(reply.subarray(MAGIC_BYTES));
  let found = '';
  reader.readFields((tag) => {
    if (tag === CONTENT) found = String(status(reader).message ?? '');
  }, undefined);
  return found;
}

/** Reads a list of CRDs item by item, as `readList` reads JSON. */
export async function readCrdList(body: AsyncIterable<Buffer>, onItem: OnItem): Promise<ListEnd> {
  const list: NonNullable<ListEnd> = {};
  // One buffer serves for all chunks. A new one for each would set off several full garbage collections.
  let [held, size, needed, skipped] = [Buffer.alloc(0), 0, MAGIC_BYTES + LONGEST_HEADER, MAGIC_BYTES];
  /** How much of the list is still to come, once it has begun. */
  let left: number | undefined;
  for await (const chunk of body) {
    if (held.length < size + chunk.length) held = Buffer.concat([held], 2 * (size + chunk.length));
    size += chunk.copy(held, size);
    if (size < needed || left === 0) continue;
    let rest = held.subarray(skipped, size);
    skipped = 0;
    for (;;) {
      needed = Math.min(LONGEST_HEADER, left ?? LONGEST_HEADER);
      if (left === 0 || rest.length < needed) break;
      const reader = new PbfReader(rest);
      const [tag, start, length] = [reader.readVarint() >> 3, reader.pos, reader.readVarint()];
      const opensList = left === undefined && tag === CONTENT;
      needed = reader.pos + (opensList ? 0 : length);
      if (rest.length < needed) break;
      reader.pos = start;
      if (left === undefined) left = opensList ? length : undefined;
      else {
        left -= needed;
        if (tag === LIST_METADATA) list.metadata = listMetadata(reader);
        else if (tag === CONTENT && onItem(crd(reader))) return undefined;
      }
      rest = rest.subarray(needed);
    }
    size = rest.copy(held);
  }
  if (left !== 0) throw new SyntaxError('the list was cut short');
  return list;
}
