import type { Kind } from '@/lib/snapshot/kinds';
import { isRecord } from '@/lib/text/collections';
import { count } from '@/lib/text/words';
import { groupOf, kindsOf, type Raw, record, type Type, typeByShape } from './kinds';
import { type Place, placeOf } from './layouts';
import { LIMITS, LimitError } from './limits';
import { Tail } from './log-tail';
import type { Logs } from './logs';
import type { SectionSink } from './parse/sections';
import type { Store } from './store';

/** Objects that were saved together: one list, or the documents of one file. */
export class Batch {
  readonly kinds = new Map<string, { kind: Kind; namespaces: Set<string> }>();
  readonly namespaces = new Set<string>();
  size = 0;
  isList = false;
  /** A list that says that it goes on in another page. */
  isPage = false;

  add(kinds: Kind[], namespace?: string): void {
    if (namespace) this.namespaces.add(namespace);
    for (const kind of kinds) {
      const entry = this.kinds.get(kind.id) ?? { kind, namespaces: new Set() };
      this.kinds.set(kind.id, entry);
      if (namespace) entry.namespaces.add(namespace);
    }
  }
}

/** What was in a file, for evaluating what the dump covers. */
export interface FileRecord {
  path: string;
  place: Place;
  batches: Batch[];
  /** Why it may have held more than was read. */
  fault?: string;
}

/** What kubectl writes beside an empty list when it was refused, or went wrong. */
const KUBECTL_ERROR = /^(Error from server|error: |Unable to connect|The connection to the server)/;

function isObject(value: unknown): value is Raw {
  return isRecord(value) && ['string', 'number'].includes(typeof record(value.metadata).name);
}

function typeOf({ kind, apiVersion }: Raw): Type | undefined {
  return typeof kind === 'string' && kind ? { kind, group: groupOf(apiVersion) } : undefined;
}

function isList(value: unknown): boolean {
  return Array.isArray(value) || (isRecord(value) && 'items' in value && !isObject(value));
}

/** Takes the parsed pieces of one file into the store, and notes what came with what. */
export class ObjectFile implements SectionSink {
  readonly record: FileRecord;
  /** Whether anything in it was a document, a list or a log, even one of no use to us. */
  isRecognised = false;
  private readonly documents = new Batch();
  private list = new Batch();
  /** Items that wait for their list's `kind`, which comes last in sorted YAML. As JSON, which takes less memory. */
  private untyped: string[] = [];

  constructor(
    path: string,
    private readonly store: Store,
    private readonly logs: Logs,
  ) {
    this.record = { path, place: placeOf(path), batches: [this.documents] };
  }

  get holdsObjects(): boolean {
    return this.record.batches.some(({ size, kinds }) => size > 0 || kinds.size > 0);
  }

  item(value: unknown): void {
    if (isObject(value)) {
      const type = typeOf(value);
      if (type) this.keep(this.list, type, value);
      else if (this.untyped.push(JSON.stringify(value)) > LIMITS.itemsWithoutKind)
        throw new LimitError(`a list has more than ${count(LIMITS.itemsWithoutKind, 'item')} without a kind`);
    } else if (isRecord(value) && Array.isArray(value.items)) this.document(value);
  }

  document(value: unknown): void {
    this.isRecognised ||= value !== undefined;
    // A line of `kubectl get --watch --output-watch-events`.
    const object = isRecord(value) && value.type !== 'DELETED' && isObject(value.object) ? value.object : value;
    if (isObject(object)) {
      const type = typeOf(object) ?? typeByShape(object) ?? this.record.place.type;
      if (type) this.keep(this.documents, type, object);
    }
    if (isList(value) || this.list.size > 0 || this.untyped.length > 0) this.endList(value);
  }

  broken(why: string): void {
    this.record.fault ??= why;
  }

  aside(line: string): void {
    if (KUBECTL_ERROR.test(line)) this.broken(`kubectl said "${line.slice(0, 300)}"`);
  }

  log(namespace: string, pod: string, container: string) {
    this.isRecognised = true;
    const tail = new Tail();
    return {
      write: (text: string) => tail.write(text),
      end: () => this.logs.add({ namespace, pod, container, previous: false }, tail),
    };
  }

  private endList(value: unknown): void {
    const envelope = record(value);
    const listed = typeOf(envelope);
    const own = listed && /.List$/.test(listed.kind) ? { ...listed, kind: listed.kind.slice(0, -4) } : undefined;
    const named = own ?? this.record.place.type;
    // A list in flow style, or inside another, arrives whole.
    for (const item of Array.isArray(envelope.items) ? envelope.items : []) this.item(item);
    for (const json of this.untyped.splice(0)) {
      const raw: Raw = JSON.parse(json);
      const type = own ?? typeByShape(raw) ?? named;
      if (type) this.keep(this.list, type, { apiVersion: own && envelope.apiVersion, ...raw });
      else this.broken('some of its items have no kind, and neither the list nor the name of the file gives one');
    }
    if (this.list.size === 0 && named && value !== undefined) this.list.add(kindsOf(named));
    this.list.isList = true;
    const { continue: nextPage } = record(envelope.metadata);
    this.list.isPage = Boolean(nextPage) && nextPage !== 'null';
    if (this.record.batches.push(this.list) > LIMITS.lists)
      throw new LimitError(`it holds more than ${count(LIMITS.lists, 'list')}`);
    this.list = new Batch();
  }

  private keep(batch: Batch, type: Type, raw: Raw): void {
    const { kinds, namespace } = this.store.add(type, raw, this.record.place);
    batch.add(kinds, namespace);
    batch.size += 1;
  }
}
