import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@/lib/text/time';

const SHORTEST_GAP_MS = 25;
const LONGEST_GAP_MS = SECOND;

/** Spaces out all requests while the API server answers 429. Retry-After alone slows each request, and not their sum. */
export class Throttle {
  private gapMs = 0;
  private sentAt = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private hold?: Promise<void>;

  /** No request that begins from now on is sent before then. */
  holdUntil(released: Promise<void>): void {
    this.hold = released;
  }

  /** Each 429 doubles the gap and any other answer halves it, so one throttled kind hardly slows the others. */
  note(status: number): void {
    if (status === 429) this.gapMs = Math.min(Math.max(2 * this.gapMs, SHORTEST_GAP_MS), LONGEST_GAP_MS);
    else this.gapMs = this.gapMs > SHORTEST_GAP_MS ? this.gapMs / 2 : 0;
  }

  async turn(signal?: AbortSignal): Promise<void> {
    await this.hold;
    if (this.gapMs === 0) return;
    const turn = this.queue.then(async () => {
      const wait = this.sentAt + this.gapMs - performance.now();
      if (wait > 0) await sleep(wait, undefined, { signal });
      this.sentAt = performance.now();
    });
    this.queue = turn.catch(() => {});
    await turn.catch(() => {
      throw new Error('the API server is answering 429 Too Many Requests');
    });
  }
}
