import { maskText } from '@/lib/redact/text';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { decode, refuseWideText } from '@/lib/text/decode';
import { excerpt } from '@/lib/text/words';
import { decoded, whole } from './files/bytes';
import type { DumpFile, Visitor } from './files/walk';
import { kindsOf, typeNamed } from './kinds';
import { collectorErrorsAbout, isIgnored, logAddressOf, placeOf, podOfOwnFile } from './layouts';
import { LimitError } from './limits';
import { Tail } from './log-tail';
import { Logs } from './logs';
import { type FileRecord, ObjectFile } from './object-file';
import { Sections } from './parse/sections';
import { isSnapshotFile } from './snapshot-file';
import { Store } from './store';

const DATA_FILE = /\.(ya?ml|json)$/i;
const LOG_FILE = /(\.(log|txt|out)|logs?)$/i;
const HOLDS_OBJECTS = /^[ \t-]*(apiVersion|items): ?("?[\w./-]*"?|\[\])\s*$|"(apiVersion|items)" *:|^==== START logs/m;
const RANCHER_STAMP = /^bundlecreatedat: ["']?(\S+)/im;
/** What `kubectl get` prints without `-o`, and `kubectl describe`. */
const TABLE = /^(NAMESPACE +)?(NAME|LAST SEEN) {2,}[A-Z][A-Z -]+\b|^Name: {2,}\S+\r?\n(Namespace|Labels|Roles): /m;

/** Decides what each file of a dump is, and takes in what it holds. */
export class Intake implements Visitor {
  readonly store = new Store();
  readonly logs = new Logs();
  readonly files: FileRecord[] = [];
  readonly problems: Snapshot['problems'] = [];
  /** Our own snapshot files, as text. */
  readonly snapshots: string[] = [];
  /** Whether it says that it comes from a must-gather image, and whether that is OpenShift's own. */
  mustGather?: 'default' | 'other';
  /** Set if files may be missing, as from an archive that was cut short: which, and why. */
  incomplete?: string;
  /** Files that hold only what kubectl prints for people. */
  readonly tables: string[] = [];
  /** Whether troubleshoot.sh failed to list some custom resources. */
  lacksCustomResources = false;

  constructor(readonly progress: Visitor['progress']) {}

  ignores(path: string): boolean {
    const pod = podOfOwnFile(path);
    return pod ? this.store.has(pod) : isIgnored(path.slice(path.indexOf('/')));
  }

  failed(path: string, why: string, isContainer: boolean): void {
    if (isContainer || !path.includes('/')) this.incomplete ??= excerpt(maskText(`${inside(path)}: ${why}`), 400);
    this.files.push({ path, place: placeOf(path), batches: [], fault: why });
    this.problem(path, why);
  }

  async file(file: DumpFile): Promise<void> {
    const { path, head } = file;
    const start = decode(head.subarray(0, 16 * 1024));
    refuseWideText(start);
    const address = logAddressOf(path);
    if (address) return this.logs.add(address, await tailOf(file));
    const isNamedByUser = !path.includes('/');
    const createdAt = path.endsWith('/metadata.yaml') && RANCHER_STAMP.exec(start)?.[1];
    const failedResource = collectorErrorsAbout(path);
    if (failedResource) this.collectorErrors(path, failedResource, start);
    else if (path.endsWith('/timestamp')) this.store.clock.readStamps(start);
    else if (createdAt) this.store.clock.readStamps(createdAt);
    else if (path.endsWith('/version')) this.version(start);
    else if (isSnapshotFile(start)) this.snapshots.push(decode(await whole(file.body, `the snapshot ${path}`)));
    else if (isNamedByUser || DATA_FILE.test(path)) await this.objects(file, start);
    else if (!path.endsWith('.log') && HOLDS_OBJECTS.test(start)) await this.objects(file, start);
    else if (!path.endsWith('.log') && TABLE.test(start.slice(0, 1000))) this.tables.push(inside(path));
    else if (LOG_FILE.test(path)) this.logs.add(path, await tailOf(file));
  }

  private async objects({ path, head, body }: DumpFile, start: string): Promise<void> {
    if (start.includes('\0')) throw new Error('it is not text');
    const sink = new ObjectFile(path, this.store, this.logs);
    const sections = new Sections(sink);
    try {
      for await (const text of decoded(head, body)) sections.write(text);
      sections.end();
    } catch (error) {
      if (error instanceof LimitError) error.message += `, in ${path}`;
      throw error;
    }
    const isBlank = /^\s*(null)?\s*$/.test(start);
    if (!sink.holdsObjects && !sink.record.fault && TABLE.test(start)) {
      this.tables.push(inside(path));
      return;
    }
    if (!sink.isRecognised && !isBlank)
      sink.broken('it is neither YAML nor JSON, as kubectl get writes with -o yaml or -o json');
    else if (!sink.holdsObjects && sink.record.place.type)
      sink.broken(isBlank ? 'it is empty' : 'it holds no Kubernetes object');
    if (sink.record.fault) this.problem(path, sink.record.fault);
    if (sink.record.fault || sink.holdsObjects) this.files.push(sink.record);
  }

  private version(text: string): void {
    if (text.startsWith('openshift/must-gather')) this.mustGather = 'default';
    else this.mustGather ??= 'other';
  }

  private collectorErrors(path: string, resource: string, text: string): void {
    if (/^\s*(null|\[\s*\]|\{\s*\})?\s*$/.test(text)) return;
    this.lacksCustomResources ||= resource === 'custom-resources';
    const type = typeNamed(resource);
    if (resource === 'custom-resources' || (type && kindsOf(type).length > 0))
      this.problem(path, `the collector failed: ${text.replace(/^[\s[{]+|[\s\]}]+$/g, '')}`);
  }

  private problem(path: string, why: string): void {
    this.problems.push({ what: inside(path), why: excerpt(maskText(why), 400) });
  }
}

function inside(path: string): string {
  return path.slice(path.indexOf('/') + 1);
}

async function tailOf({ head, body }: DumpFile): Promise<Tail> {
  const tail = new Tail();
  for await (const text of decoded(head, body)) tail.write(text);
  return tail;
}
