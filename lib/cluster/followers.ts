import { MINUTE } from '@/lib/text/time';
import type { ApiClient } from './client';
import type { Stream } from './probe-type';

/** Each stream takes one of a node's inotify instances, of which there are 128 by default, for all that runs as root. */
export const STREAMS_PER_NODE = 16;
/** Some kubelets fall silent when a log is rotated. A stream is replaced before that silence could end a finding. */
const LONGEST_LIFE_MS = 4.5 * MINUTE;
/** Far below the longest, so that streams which were opened together are not replaced together. */
const SHORTEST_LIFE_MS = 2 * MINUTE;
/** A log that writes more than this between two looks is polled. */
const MAX_BUFFERED_BYTES = 2 ** 20;

interface Follower {
  node: string;
  series?: string;
  /** Unset until the stream is open, and again once it has ended. */
  chunks?: Buffer[];
  bytes: number;
  lifetime: AbortController;
  timer: NodeJS.Timeout;
}

/** Keeps streams open for the probes that have one, so that looking at those again costs no request. */
export class Followers {
  private readonly all = new Map<string, Follower>();

  /** `onExpired` is told when a stream that was still open has been closed for its age. */
  constructor(
    private readonly client: ApiClient,
    private readonly onExpired: (key: string) => void,
  ) {}

  /** A stream that ends early is not opened again until its time is up. */
  follow(key: string, series: string | undefined, stream: Stream): void {
    const isNodeFull = () =>
      [...this.all.values()].filter(({ node }) => node === stream.node).length >= STREAMS_PER_NODE;
    if (this.all.has(key) || isNodeFull()) return;
    const expire = () => {
      const wasOpen = this.isOpen(key);
      this.close(key);
      if (wasOpen) this.onExpired(key);
    };
    const timer = setTimeout(expire, SHORTEST_LIFE_MS + Math.random() * (LONGEST_LIFE_MS - SHORTEST_LIFE_MS));
    const follower: Follower = { node: stream.node, series, bytes: 0, lifetime: new AbortController(), timer };
    this.all.set(key, follower);
    // The polls that take over report whatever is wrong.
    this.collect(follower, stream).catch(() => {});
  }

  isOpen(key: string): boolean {
    return this.all.get(key)?.chunks !== undefined;
  }

  /** The whole lines that have arrived since the last call. Undefined without an open stream. */
  take(key: string): string | undefined {
    const follower = this.all.get(key);
    if (!follower?.chunks) return undefined;
    const arrived = Buffer.concat(follower.chunks);
    const end = arrived.lastIndexOf('\n') + 1;
    Object.assign(follower, { chunks: [arrived.subarray(end)], bytes: arrived.length - end });
    return arrived.toString('utf8', 0, end);
  }

  /** Closes every stream but those that are still wanted for the same series. */
  keepOnly(isWanted: (key: string, series?: string) => boolean = () => false): void {
    for (const [key, { series }] of this.all) if (!isWanted(key, series)) this.close(key);
  }

  private close(key: string): void {
    clearTimeout(this.all.get(key)?.timer);
    this.all.get(key)?.lifetime.abort();
    this.all.delete(key);
  }

  private async collect(follower: Follower, { path, query }: Stream): Promise<void> {
    const { signal } = follower.lifetime;
    try {
      const body = await this.client.open(path, { query, accept: '*/*', patienceMs: LONGEST_LIFE_MS, signal });
      follower.chunks = [];
      for await (const chunk of body) {
        follower.chunks.push(chunk);
        follower.bytes += chunk.length;
        if (follower.bytes > MAX_BUFFERED_BYTES) return;
      }
    } finally {
      follower.chunks = undefined;
    }
  }
}
