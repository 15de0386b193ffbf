import { addAbortSignal, PassThrough } from 'node:stream';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { handshakeProbe } from '@/lib/probes/handshake';
import { logProbe } from '@/lib/probes/log';
import { pathProbe } from '@/lib/probes/path';
import { MINUTE } from '@/lib/text/time';
import { ApiError } from './errors';
import { STREAMS_PER_NODE } from './followers';
import { POLLED_LOGS, ProbeScheduler } from './scheduler';

afterEach(() => vi.useRealTimers());

test('refused probes get their turn among many that pass, once the permission is granted', async () => {
  vi.useFakeTimers();
  let isGranted = false;
  const client = {
    now: Date.now,
    inFlight: Number,
    async text(path) {
      if (path.includes('/proxy') && !isGranted) throw new ApiError(403, 'cannot get resource "services/proxy"');
      return '';
    },
    open: async () => [],
  };
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(`name-${index}`));
  const scheduler = new ProbeScheduler(client, () => {});
  scheduler.request([
    ...many(60, (pod) => logProbe({ namespace: 'a', pod, container: 'manager', previous: false })),
    ...many(20, (service) => pathProbe({ namespace: 'a', service, port: 443 })),
  ]);
  scheduler.startPolling(() => false);
  const refused = () => Object.values(scheduler.results()).filter(({ read }) => read.state === 'forbidden').length;
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  expect(refused()).toBe(20);
  isGranted = true;
  await vi.advanceTimersByTimeAsync(4 * MINUTE);
  scheduler.stop();
  expect(refused()).toBe(0);
});

/** A scheduler that polls one handshake, and the number that it has made. */
async function withHandshake(result, mayReachPods = true) {
  vi.useFakeTimers();
  const run = vi.fn(async () => result);
  const scheduler = new ProbeScheduler({ now: Date.now, inFlight: Number }, () => {}, mayReachPods);
  onTestFinished(() => scheduler.stop());
  const ask = (inputs, troubled = []) => {
    const probe = handshakeProbe({ namespace: 'a', pod: 'p', port: 443, host: 'h', inputs });
    scheduler.request([{ ...probe, definition: { ...probe.definition, run } }], new Set(troubled));
  };
  const madeIn = async (ms) => {
    const before = run.mock.calls.length;
    await vi.advanceTimersByTimeAsync(ms);
    return run.mock.calls.length - before;
  };
  ask('first');
  await madeIn(0);
  scheduler.startPolling(() => false);
  return { scheduler, run, ask, madeIn };
}

test('a handshake that passes rests, and after a change is repeated ever more rarely', async () => {
  const { ask, madeIn } = await withHandshake({ outcome: 'tls', chain: '' });
  expect(await madeIn(29 * MINUTE)).toBe(0);
  expect(await madeIn(2 * MINUTE)).toBe(1);
  ask('second');
  expect(await madeIn(MINUTE)).toBeGreaterThan(3);
  expect(await madeIn(2 * MINUTE)).toBeGreaterThan(0);
  expect(await madeIn(30 * MINUTE)).toBeLessThan(5);
});

test('a problem in its namespace makes a resting handshake due at once, and keeps it polled', async () => {
  const { scheduler, ask, madeIn } = await withHandshake({ outcome: 'tls', chain: '' });
  await madeIn(10 * MINUTE);
  ask('first', ['elsewhere']);
  expect(scheduler.isPending).toBe(false);
  ask('first', ['a']);
  expect(scheduler.isPending).toBe(true);
  expect(await madeIn(MINUTE)).toBeGreaterThan(8);
});

test('a handshake that fails does not rest', async () => {
  const { madeIn } = await withHandshake({ outcome: 'refused', detail: '' });
  expect(await madeIn(MINUTE)).toBeGreaterThan(8);
});

test('a handshake that is turned off is never made, and says so', async () => {
  const { scheduler, run, ask, madeIn } = await withHandshake({ outcome: 'tls', chain: '' }, false);
  ask('second', ['a']);
  scheduler.invalidate();
  await madeIn(MINUTE);
  expect(run).not.toHaveBeenCalled();
  expect(Object.values(scheduler.results())).toMatchObject([{ read: { detail: 'turned off by --no-probes' } }]);
});

test('the result of a probe that was under way during an outage is dropped', async () => {
  const { scheduler, run, ask, madeIn } = await withHandshake({ outcome: 'tls', chain: '' });
  run.mockImplementationOnce(async () => {
    scheduler.invalidate();
    return { outcome: 'no-answer', detail: '' };
  });
  ask('second');
  expect(await madeIn(1000)).toBe(2);
  expect(Object.values(scheduler.results())).toMatchObject([{ read: { value: { outcome: 'tls' } } }]);
});

test('a log builds on its digest after a failed read, a reconnection and a change of readiness, but not a restart', async () => {
  vi.useFakeTimers();
  let isDown = false;
  const run = async (_, { before = 0 }) => (isDown ? Promise.reject(new Error('no answer')) : before + 1);
  const scheduler = new ProbeScheduler({ now: Date.now, inFlight: Number }, () => {});
  onTestFinished(() => scheduler.stop());
  const probe = logProbe({ namespace: 'a', pod: 'p', container: 'c', previous: false });
  const ask = (series, ready) =>
    scheduler.request([{ ...probe, series, inputs: `${series} ${ready}`, definition: { restMs: MINUTE, run } }]);
  const after = async (step) => {
    step();
    await vi.advanceTimersByTimeAsync(1000);
    const { read } = scheduler.results()[probe.key];
    return read.value ?? read.state;
  };
  expect(await after(() => ask('first run', true))).toBe(1);
  isDown = true;
  expect(await after(() => scheduler.invalidate())).toBe('failed');
  isDown = false;
  expect(await after(() => scheduler.invalidate())).toBe(2);
  expect(await after(() => ask('first run', false))).toBe(3);
  expect(await after(() => ask('second run', false))).toBe(1);
});

/** A scheduler with logs on these nodes, and the streams that it opens. */
async function withLogs(nodes) {
  vi.useFakeTimers();
  const [streams, polls] = [[], []];
  const open = async (path, { query, signal }) => {
    const body = query.follow ? addAbortSignal(signal, new PassThrough()) : [];
    (query.follow ? streams : polls).push(Object.assign(body, { path }));
    return body;
  };
  const scheduler = new ProbeScheduler({ now: Date.now, inFlight: Number, open }, () => {});
  onTestFinished(() => scheduler.stop());
  const probes = nodes.map((node, pod) => logProbe({ namespace: 'a', pod: `p${pod}`, container: 'c', node }));
  scheduler.request(probes);
  scheduler.startPolling(() => false);
  await vi.advanceTimersByTimeAsync(MINUTE);
  return { scheduler, streams, polls, open: () => streams.filter(({ destroyed }) => !destroyed) };
}

test('a few logs are only polled, and a node serves only so many streams', async () => {
  expect((await withLogs(Array(POLLED_LOGS).fill('a'))).streams).toEqual([]);
  expect((await withLogs([...Array(40).fill('a'), 'b'])).open()).toHaveLength(STREAMS_PER_NODE + 1);
});

test('a stream that has fallen silent is replaced within five minutes, after a poll that catches up', async () => {
  const { streams, polls, open, scheduler } = await withLogs(Array(10).fill('a'));
  const [first, polled] = [[...streams], polls.length];
  await vi.advanceTimersByTimeAsync(4 * MINUTE);
  expect(open().filter((stream) => !first.includes(stream))).toHaveLength(10);
  expect(polls.length - polled).toBeGreaterThanOrEqual(10);
  scheduler.request([]);
  expect(open()).toEqual([]);
});

test('replacing a hundred streams adds fewer than 2 requests a second in any minute', async () => {
  // Spread evenly, and the same in every run.
  let draws = 0;
  const random = vi.spyOn(Math, 'random').mockImplementation(() => (draws++ * 0.618) % 1);
  onTestFinished(() => random.mockRestore());
  const { streams, polls } = await withLogs(Array.from({ length: 100 }, (_, index) => `node-${index % 10}`));
  const perMinute = [];
  for (let minute = 0; minute < 10; minute += 1) {
    const before = streams.length + polls.length;
    await vi.advanceTimersByTimeAsync(MINUTE);
    perMinute.push(streams.length + polls.length - before);
  }
  expect(streams.length).toBeGreaterThan(300);
  expect(Math.max(...perMinute)).toBeLessThan(2 * 60);
});

test("a stream that the kubelet ends with its own error is polled instead, and the error is not the operator's", async () => {
  const { scheduler, streams, polls } = await withLogs(Array(10).fill('a'));
  const polled = polls.length;
  streams[0].end('failed to create fsnotify watcher: too many open files');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(streams).toHaveLength(10);
  expect(new Set(polls.slice(polled).map(({ path }) => path))).toEqual(new Set([streams[0].path]));
  expect(JSON.stringify(scheduler.results())).not.toContain('fsnotify');
});
