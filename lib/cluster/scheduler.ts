import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { LogDigest } from '@/lib/logs/digest';
import { keyOfRequest, type Probe } from '@/lib/snapshot/requests';
import { foundValue, type Probed } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import type { ApiClient } from './client';
import { runProbe } from './probes';

const CONCURRENT_PROBES = 12;
/** With nothing changed, no probe runs more often than this. */
const REST_MS: Record<Probe['type'], number> = {
  handshake: 4 * SECOND,
  api: 4 * SECOND,
  path: 8 * SECOND,
  log: 4 * SECOND,
  counters: 30 * SECOND,
};
const REST_AFTER_REFUSAL_MS = MINUTE;
const REST_AFTER_CHANGE_MS = SECOND / 2;
const SUSPECT_WEIGHT = 8;

interface Slot {
  probe: Probe;
  result?: Probed<unknown>;
  /** The inputs that `result` was made with. */
  inputs?: string;
  finishedAt: number;
  running: boolean;
}

const isDue = ({ probe, result, inputs }: Slot) => !result || inputs !== probe.inputs;

const isForbidden = ({ result }: Slot) => result?.read.state === 'forbidden';

/** A result without what differs at every poll. The regular judgement picks that up soon enough. */
function gistOf({ probe, result }: Slot): string {
  const digest = probe.type === 'log' && result && (foundValue(result.read) as LogDigest | undefined);
  return JSON.stringify(
    digest ? [digest.election, digest.signatures.map(({ key, count }) => [key, count])] : result?.read,
  );
}

/** Runs each probe when it is new or its inputs change, and otherwise in turn, within a budget, suspects first. */
export class ProbeScheduler {
  private slots = new Map<string, Slot>();
  private readonly limit = pLimit(CONCURRENT_PROBES);
  private readonly lifetime = new AbortController();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly client: ApiClient,
    private readonly onChange: () => void,
  ) {
    setMaxListeners(2 * CONCURRENT_PROBES, this.lifetime.signal);
  }

  get pending(): number {
    return [...this.slots.values()].filter(isDue).length;
  }

  request(probes: Probe[]): void {
    const known = this.slots;
    this.slots = new Map();
    for (const probe of probes) {
      const slot = Object.assign(known.get(keyOfRequest(probe)) ?? { finishedAt: 0, running: false }, { probe });
      this.slots.set(keyOfRequest(probe), slot);
      if (isDue(slot)) void this.run(slot);
    }
  }

  results(): Record<string, Probed<unknown>> {
    return Object.fromEntries([...this.slots].flatMap(([key, { result }]) => (result ? [[key, result]] : [])));
  }

  /** Makes every probe due, as after a lost connection. */
  invalidate(): void {
    for (const slot of this.slots.values()) {
      slot.result = undefined;
      void this.run(slot);
    }
  }

  startPolling(isPaused: () => boolean): void {
    const perSecond = Math.min(Math.max(0.6, this.slots.size / 250), 2);
    this.timer = setTimeout(() => {
      const next = isPaused() ? undefined : this.mostOverdue();
      if (next) void this.run(next);
      this.startPolling(isPaused);
    }, SECOND / perSecond);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.lifetime.abort();
  }

  private mostOverdue(): Slot | undefined {
    const lateness = ({ probe, finishedAt }: Slot) => (Date.now() - finishedAt) / REST_MS[probe.type];
    // A refused probe rests longer, and then ranks as any other. Ranked by that longer rest, its turn would never come.
    const hasRested = (slot: Slot) =>
      lateness(slot) >= 1 && !(isForbidden(slot) && Date.now() - slot.finishedAt < REST_AFTER_REFUSAL_MS);
    // The log of an ended run cannot change.
    const isFinal = ({ probe, result }: Slot) =>
      probe.type === 'log' && probe.previous && result?.read.state === 'found';
    const rested = [...this.slots.values()].filter((slot) => !slot.running && !isFinal(slot) && hasRested(slot));
    return sortBy(rested, (slot) => -lateness(slot) * (slot.probe.suspect ? SUSPECT_WEIGHT : 1))[0];
  }

  private async run(slot: Slot): Promise<void> {
    if (slot.running) return;
    slot.running = true;
    const gistBefore = isDue(slot) ? undefined : gistOf(slot);
    const wasForbidden = isForbidden(slot);
    const rest = slot.finishedAt + REST_AFTER_CHANGE_MS - Date.now();
    if (rest > 0) await new Promise((resolve) => setTimeout(resolve, rest));
    await this.limit(async () => {
      if (this.lifetime.signal.aborted) return;
      const { probe } = slot;
      const before = slot.result && slot.inputs === probe.inputs ? foundValue(slot.result.read) : undefined;
      const read = await runProbe(this.client, probe, before, this.lifetime.signal);
      Object.assign(slot, {
        result: { at: toIso(this.client.now()), read },
        inputs: probe.inputs,
        finishedAt: Date.now(),
      });
    });
    slot.running = false;
    // Permissions are granted together, so one that has arrived is a reason to try the others now.
    if (wasForbidden && !isForbidden(slot))
      for (const other of this.slots.values()) if (isForbidden(other)) void this.run(other);
    if (isDue(slot) || gistOf(slot) !== gistBefore) this.onChange();
  }
}
