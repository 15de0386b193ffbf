import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { keyOfRequest, type Probe } from '@/lib/snapshot/requests';
import { foundValue, type Probed, type Read, TURNED_OFF } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import type { ApiClient } from './client';
import { unreadFrom } from './errors';
import { Followers } from './followers';
import { type HandshakeTarget, handshake } from './handshake';
import type { ProbeContext, ProbeType } from './probe-type';

const CONCURRENT_PROBES = 12;
/** Up to this many logs, polls come round often enough. More are followed. */
export const POLLED_LOGS = 8;
const DEADLINE_MS = 5 * SECOND;
const REST_AFTER_REFUSAL_MS = MINUTE;
const REST_AFTER_CHANGE_MS = SECOND / 2;
const BETWEEN_STREAMS_MS = 5;
const SUSPECT_WEIGHT = 8;
/** A pod can replace its certificate with no sign in any object. */
const REST_WHILE_PASSING_MS = 30 * MINUTE;

interface Slot {
  probe: Probe;
  result?: Probed<unknown>;
  /** The inputs that `result` was made with. */
  inputs?: string;
  /** The last value that was found for a probe with a series. It outlives a failed read and a lost connection. */
  kept?: { series: string; value: unknown };
  finishedAt: number;
  /** When its inputs last changed while it was being polled. */
  changedAt?: number;
  /** Something near it fails, so a result that passes is not trusted for long. */
  isDoubted?: boolean;
  /** A doubt has arisen since `result` was made. */
  isOutdated?: boolean;
  running: boolean;
}

const isDue = ({ probe, result, inputs, isOutdated }: Slot) =>
  !result || inputs !== probe.inputs || isOutdated === true;

const typeOf = (probe: Probe) => probe.definition as ProbeType<Probe, unknown>;

function streamOf({ probe, result }: Slot) {
  const value = result && foundValue(result.read);
  return value === undefined ? undefined : typeOf(probe).stream?.(probe, value);
}

function passes({ probe, result }: Slot): boolean {
  const value = result && foundValue(result.read);
  return value !== undefined && probe.definition.passes?.(value as never) === true;
}

/** A pod loads a changed Secret a minute or two later, so after a change the rest doubles from its shortest. */
function restOf(slot: Slot): number {
  const { restMs } = slot.probe.definition;
  if (slot.isDoubted || !passes(slot)) return restMs;
  return Math.max(restMs, Math.min(slot.finishedAt - (slot.changedAt ?? 0), REST_WHILE_PASSING_MS));
}

function lastValueOf({ probe, result, inputs, kept }: Slot): unknown {
  if (probe.series) return kept?.series === probe.series ? kept.value : undefined;
  return result && inputs === probe.inputs ? foundValue(result.read) : undefined;
}

const isForbidden = ({ result }: Slot) => result?.read.state === 'forbidden';

function gistOf({ probe, result }: Slot): string {
  const value = result && foundValue(result.read);
  return JSON.stringify((value && probe.definition.gist?.(value as never)) ?? result?.read);
}

/** Never throws. */
async function runProbe(
  client: ApiClient,
  probe: Probe,
  known: Pick<ProbeContext<unknown>, 'before' | 'streamed'>,
  lifetime: AbortSignal,
): Promise<Read<unknown>> {
  // Patience alone would let a reply that trickles go on for ever.
  const bounded = new AbortController();
  const abort = () => bounded.abort();
  const timer = setTimeout(abort, 3 * DEADLINE_MS);
  lifetime.addEventListener('abort', abort);
  try {
    const options = { patienceMs: DEADLINE_MS, signal: bounded.signal };
    const context = {
      client,
      options,
      ...known,
      handshake: (target: HandshakeTarget) => handshake(client, target, DEADLINE_MS, bounded.signal),
    };
    const value = await typeOf(probe).run(probe, context);
    return value === undefined ? { state: 'absent' } : { state: 'found', value };
  } catch (error) {
    return unreadFrom(error);
  } finally {
    clearTimeout(timer);
    lifetime.removeEventListener('abort', abort);
  }
}

/** Runs each probe when it is new or its inputs change, and otherwise in turn, within a budget, suspects first. */
export class ProbeScheduler {
  private slots = new Map<string, Slot>();
  private readonly limit: LimitFunction;
  private readonly lifetime = new AbortController();
  private readonly followers: Followers;
  private outages = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly client: ApiClient,
    private readonly onChange: () => void,
    private readonly mayReachPods = true,
  ) {
    this.limit = pLimit(client.inFlight(CONCURRENT_PROBES));
    setMaxListeners(2 * this.limit.concurrency, this.lifetime.signal);
    this.followers = new Followers(client, (key) => {
      const slot = this.slots.get(key);
      if (slot) void this.run(slot);
    });
  }

  get isPending(): boolean {
    for (const slot of this.slots.values()) if (isDue(slot)) return true;
    return false;
  }

  /** `troubled` holds the namespaces in which a webhook or a certificate has a problem. */
  request(probes: Probe[], troubled = new Set<string | undefined>()): void {
    const series = new Map(probes.map((probe) => [keyOfRequest(probe), probe.series]));
    this.followers.keepOnly((key, followed) => series.has(key) && series.get(key) === followed);
    const known = this.slots;
    this.slots = new Map();
    for (const probe of probes) {
      const slot: Slot = known.get(keyOfRequest(probe)) ?? { probe, finishedAt: 0, running: false };
      const isDoubted = probe.suspect === true || troubled.has(probe.namespace);
      if (this.timer && slot.result && probe.inputs !== slot.probe.inputs) slot.changedAt = Date.now();
      // The problem may rest on a certificate that the pod has long replaced.
      if (this.timer && isDoubted && !slot.isDoubted && passes(slot))
        slot.isOutdated = Date.now() - slot.finishedAt > probe.definition.restMs;
      Object.assign(slot, { probe, isDoubted });
      this.slots.set(keyOfRequest(probe), slot);
      if (isDue(slot)) void this.run(slot);
    }
  }

  results(): Record<string, Probed<unknown>> {
    return Object.fromEntries([...this.slots].flatMap(([key, { result }]) => (result ? [[key, result]] : [])));
  }

  /** Makes every probe due, as after a lost connection. */
  invalidate(): void {
    this.outages += 1;
    this.followers.keepOnly();
    for (const slot of this.slots.values()) {
      slot.result = undefined;
      void this.run(slot);
    }
  }

  startPolling(isPaused: () => boolean): void {
    const perSecond = Math.min(Math.max(0.6, this.slots.size / 250), 2);
    this.timer = setTimeout(() => {
      if (!isPaused()) this.poll();
      this.startPolling(isPaused);
    }, SECOND / perSecond);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.lifetime.abort();
    this.followers.keepOnly();
  }

  /** Runs the probe that is most overdue, and all those that a stream spares a request. */
  private poll(): void {
    const lateness = (slot: Slot) => (Date.now() - slot.finishedAt) / slot.probe.definition.restMs;
    // A refused probe rests longer, and then ranks as any other. Ranked by that longer rest, its turn would never come.
    const hasRested = (slot: Slot) =>
      Date.now() - slot.finishedAt >= (isForbidden(slot) ? REST_AFTER_REFUSAL_MS : restOf(slot));
    const isFinal = ({ probe, result }: Slot) =>
      result?.read === TURNED_OFF || (result?.read.state === 'found' && probe.definition.isFinal?.(probe));
    const rested = [...this.slots.values()].filter((slot) => !slot.running && !isFinal(slot) && hasRested(slot));
    const isFollowed = ({ probe }: Slot) => this.followers.isOpen(keyOfRequest(probe));
    const polled = rested.filter((slot) => !isFollowed(slot));
    const overdue = sortBy(polled, (slot) => -lateness(slot) * (slot.probe.suspect ? SUSPECT_WEIGHT : 1)).slice(0, 1);
    for (const slot of overdue) void this.run(slot);
    // Streams come round together, and are spread out so that no page waits for all of them.
    for (const [index, slot] of rested.filter(isFollowed).entries())
      setTimeout(() => isFollowed(slot) && hasRested(slot) && this.run(slot), index * BETWEEN_STREAMS_MS).unref();
    this.followAll();
  }

  /** A stream goes on from the last result, so it may be opened at any time after that. */
  private followAll(): void {
    const streams = [...this.slots].flatMap(([key, slot]) => {
      const stream = isDue(slot) ? undefined : streamOf(slot);
      return stream ? { key, slot, stream } : [];
    });
    if (streams.length <= POLLED_LOGS) return;
    for (const { key, slot, stream } of streams)
      if (!slot.running) this.followers.follow(key, slot.probe.series, stream);
  }

  private async run(slot: Slot): Promise<void> {
    if (slot.running) return;
    slot.running = true;
    const gistBefore = isDue(slot) ? undefined : gistOf(slot);
    const wasForbidden = isForbidden(slot);
    const rest = slot.finishedAt + REST_AFTER_CHANGE_MS - Date.now();
    if (rest > 0) await new Promise((resolve) => setTimeout(resolve, rest));
    let wasInterrupted = false;
    await this.limit(async () => {
      if (this.lifetime.signal.aborted) return;
      const { probe } = slot;
      const { outages } = this;
      const before = lastValueOf(slot);
      const streamed = this.followers.take(keyOfRequest(probe));
      const isOff = probe.definition.reachesPods && !this.mayReachPods;
      const read = isOff ? TURNED_OFF : await runProbe(this.client, probe, { before, streamed }, this.lifetime.signal);
      // The timeout of a probe that began during an outage says nothing about its backend.
      wasInterrupted = outages !== this.outages;
      if (wasInterrupted) return;
      if (probe.series && read.state === 'found') slot.kept = { series: probe.series, value: read.value };
      Object.assign(slot, {
        result: { at: toIso(this.client.now()), read },
        inputs: probe.inputs,
        isOutdated: false,
        finishedAt: Date.now(),
      });
    });
    slot.running = false;
    if (wasInterrupted) return this.run(slot);
    // Permissions are granted together, so one that has arrived is a reason to try the others now.
    if (wasForbidden && !isForbidden(slot))
      for (const other of this.slots.values()) if (isForbidden(other)) void this.run(other);
    if (isDue(slot) || gistOf(slot) !== gistBefore) this.onChange();
  }
}
