import { inflateRawSync } from 'node:zlib';
import { digestLog, type LogDigest } from '@/lib/logs/digest';
import { logProbe } from '@/lib/probes/log';
import { maskText } from '@/lib/redact/text';
import { containersOf, namespaceOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import type { Probed, Read, Snapshot } from '@/lib/snapshot/snapshot';
import { groupBy, sortBy } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import type { Packed, Tail } from './log-tail';

export interface LogAddress {
  namespace: string;
  pod: string;
  container: string;
  previous: boolean;
}

function readLog(packed: Packed | undefined, at: string): Read<LogDigest> {
  const text = packed ? inflateRawSync(packed.bytes).toString() : '';
  const failure = /^(?:Request log error: |unable to retrieve container logs|Error from server).*/.exec(text)?.[0];
  return failure
    ? { state: 'failed', detail: excerpt(maskText(failure)) }
    : { state: 'found', value: { ...digestLog(text, at), isCut: packed?.isCut || undefined } };
}

/** Digested when it is first asked for. To a reader, and to JSON, it is plain data. */
function probed(packed: Packed | undefined, at: string): Probed<LogDigest> {
  let read: Read<LogDigest> | undefined;
  return {
    at,
    get read() {
      read ??= readLog(packed, at);
      return read;
    },
  };
}

/** Every run of whole words in a path that could be a name: `ns_web-1.log` gives `web-1`, among others. */
function namesIn(path: string): Set<string> {
  const names = new Set<string>();
  for (const segment of path.split('/').slice(-4)) {
    const parts = segment.split(/([^a-z\d]+)/i).slice(0, 60);
    for (let first = 0; first < parts.length; first += 2)
      for (let last = first; last < parts.length; last += 2) names.add(parts.slice(first, last + 1).join(''));
  }
  return names;
}

/** For a log that someone saved by hand: the pod that its path names, and the container that the rest names. */
function addressIn(path: string, podsByName: Map<string, Pod[]>): LogAddress | undefined {
  const names = namesIn(path);
  const [pod] = sortBy(
    [...names].flatMap((name) => podsByName.get(name) ?? []),
    ({ metadata }) => -metadata.name.length,
    (candidate) => !names.has(namespaceOf(candidate)),
  );
  if (!pod) return undefined;
  const { name, annotations } = pod.metadata;
  const rest = namesIn(path.slice(path.lastIndexOf(name) + name.length));
  const [named] = sortBy(
    containersOf(pod).filter((container) => rest.has(container.name)),
    (container) => -container.name.length,
  );
  const container = named?.name ?? annotations['kubectl.kubernetes.io/default-container'] ?? containersOf(pod)[0]?.name;
  const previous = rest.has('previous') || rest.has('prev');
  return container ? { namespace: namespaceOf(pod), pod: name, container, previous } : undefined;
}

/** The container logs of a dump. */
export class Logs {
  private readonly placed = new Map<string, Packed | undefined>();
  private readonly loose = new Map<string, Packed>();

  /** `where` is a path if no layout says whose log it is. */
  add(where: LogAddress | string, tail: Tail): void {
    const packed = tail.pack();
    if (typeof where !== 'string') this.place(where, packed);
    else if (packed) this.loose.set(where, packed);
  }

  probes(pods: Pod[], at: string): Snapshot['probes'] {
    const podsByName = groupBy(pods, ({ metadata }) => metadata.name);
    for (const [path, packed] of this.loose) {
      const address = addressIn(path, podsByName);
      if (address) this.place(address, packed);
    }
    return Object.fromEntries([...this.placed].map(([key, packed]) => [key, probed(packed, at)]));
  }

  private place(address: LogAddress, packed: Packed | undefined): void {
    const key = logProbe(address).key;
    // Collectors leave an empty file where there was no earlier run.
    if (!this.placed.get(key) && (packed || !address.previous)) this.placed.set(key, packed);
  }
}
