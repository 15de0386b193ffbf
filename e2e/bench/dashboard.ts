import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { type Lab, until } from '@/e2e/lab';
import { serve } from '@/e2e/product/run';
import { MINUTE, SECOND } from '@/lib/text/time';
import { GAUGED, gaugesIn, percentile, secondsSince } from './measure';
import { type Population, range } from './population';

const CHANGES_PER_SECOND = 100;

/** Starts `serve`, and opens it in a browser that is already running. */
export async function openDashboard(lab: Lab, page: Page) {
  const began = performance.now();
  const server = await serve(['--kubeconfig', lab.kubeconfig, '--grace=0s'], GAUGED);
  await page.goto(server.url, { waitUntil: 'commit' });
  // Asked at each frame. A locator would wait up to half a second between its attempts.
  await page.waitForFunction(() => document.querySelector<HTMLElement>('[data-operator]')?.offsetHeight);
  const firstCardsSeconds = secondsSince(began);
  const gauge = async () => {
    const known = gaugesIn(server.output.stderr).length;
    server.child.kill('SIGUSR2');
    return until('a reading', () => gaugesIn(server.output.stderr)[known]);
  };
  // Next.js loads the code of a route at its first request, which is counted apart from the engine's stalls.
  await Promise.all([server.api('report'), server.api('pages/overview')]);
  const { stallMs: stallLoadingCodeMs } = await gauge();
  await server.report();
  const start = { firstCardsSeconds, wholeSeconds: secondsSince(began), stallLoadingCodeMs, ...(await gauge()) };
  return { server, gauge, start };
}

type Dashboard = Awaited<ReturnType<typeof openDashboard>>;

/** Counted in the API server's audit log. Each viewer does what a tab does: it fetches the overview at each revision. */
export async function atRest(lab: Lab, { server, gauge }: Dashboard, viewers: number) {
  const leave = new AbortController();
  const watching = range(1, viewers).map(async () => {
    const { body } = await fetch(`${server.url}/api/v1/revisions`, { signal: leave.signal });
    for await (const _ of body) await server.api('pages/overview');
  });
  const requests = () => lab.plane.audit().filter(({ userAgent }) => userAgent?.startsWith('opvitals')).length;
  await sleep(5 * SECOND);
  const [before, { cpuSeconds }] = [requests(), await gauge()];
  await sleep(MINUTE);
  const after = await gauge();
  const requestsPerSecond = (requests() - before) / 60;
  leave.abort();
  await Promise.allSettled(watching);
  return {
    requestsPerSecond,
    cpuShare: (after.cpuSeconds - cpuSeconds) / 60,
    nowMb: after.nowMb,
    stallMs: after.stallMs,
  };
}

/** From the write of an object to its card changing. Some changes alter the verdict, and some only a count. */
export async function changeToScreen({ operators }: Population, { gauge }: Dashboard, page: Page) {
  const delays = [];
  await gauge();
  for (const operator of operators.slice(0, 14)) {
    const footer = () => page.locator(`[data-operator="${operator.id}"] .card-counts`).textContent();
    const failed = { conditions: [{ type: 'Ready', status: 'False', reason: 'Failed', message: 'It broke.' }] };
    for (const change of [
      () => operator.resource('extra'),
      () => operator.resource('extra', { status: failed }),
      () => operator.lab.api.delete(operator.manifest('extra')),
    ]) {
      await sleep(SECOND * (1 + Math.random()));
      const before = await footer();
      await change();
      const began = performance.now();
      while ((await footer()) === before) await sleep(20);
      delays.push(secondsSince(began));
    }
  }
  const [medianSeconds, p95Seconds] = [percentile(delays, 0.5), percentile(delays, 0.95)];
  return { changes: delays.length, medianSeconds, p95Seconds, stallMs: (await gauge()).stallMs };
}

/** One reading for each minute under a steady stream of changes. */
export async function soak(change: () => Promise<unknown>, { gauge }: Dashboard, minutes: number) {
  const readings = [];
  let sent = 0;
  let { cpuSeconds } = await gauge();
  for (const _ of range(0, minutes)) {
    const [began, first] = [performance.now(), sent];
    while (secondsSince(began) < 60) {
      const due = first + Math.floor(secondsSince(began) * CHANGES_PER_SECOND);
      const batch = range(sent, Math.min(Math.max(due, sent), sent + 32));
      sent += batch.length;
      await Promise.all([sleep(20), ...batch.map(change)]);
    }
    const reading = await gauge();
    readings.push({
      changesPerSecond: (sent - first) / 60,
      nowMb: reading.nowMb,
      stallMs: reading.stallMs,
      cpuShare: (reading.cpuSeconds - cpuSeconds) / 60,
    });
    ({ cpuSeconds } = reading);
  }
  return readings;
}

/** Frame times while the overview scrolls from top to bottom, and the time from choosing a filter to its next frame. */
export async function smoothness(page: Page) {
  const frames: number[] = await page.evaluate(`(async () => {
    const times = [];
    for (let last = performance.now(); scrollY + innerHeight < document.documentElement.scrollHeight - 1; ) {
      scrollBy(0, 80);
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - last);
      last = performance.now();
    }
    return times;
  })()`);
  const filterings: number[] = await page.evaluate(`(async () => {
    const times = [];
    for (let turn = 0; turn < 10; turn += 1) {
      const began = performance.now();
      const fetched = new Promise((done) => new PerformanceObserver(done).observe({ type: 'resource' }));
      document.querySelector('button[aria-pressed]').click();
      await fetched;
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      times.push(performance.now() - began);
      await new Promise((done) => setTimeout(done, 500));
    }
    return times;
  })()`);
  return {
    medianFrameMs: percentile(frames, 0.5),
    p95FrameMs: percentile(frames, 0.95),
    slowestFilterMs: Math.max(...filterings),
  };
}
