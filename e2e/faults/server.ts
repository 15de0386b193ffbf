import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Lab, until } from '@/e2e/lab';
import { check, scratch, serve } from '@/e2e/product/run';
import type { Report } from '@/lib/report/schema';
import { Wire } from './wire';

/** Moves the process's wall clock by CLOCK_ERROR_MS, and on by an hour at SIGUSR2. Its timers do not notice. */
const WRONG_CLOCK = `
  let error = Number(process.env.CLOCK_ERROR_MS);
  process.on('SIGUSR2', () => { error += 3_600_000; });
  const { now } = Date;
  Date.now = () => now() + error;`;

/** What a reader acts on, without the times and counts that differ between any two readings. */
export function verdictsOf({ stale, loading, operators, findings, gaps }: Report) {
  return {
    stale,
    loading,
    operators: operators.map(({ id, signals }) =>
      [id, ...Object.values(signals).map(({ status }) => status)].join(' '),
    ),
    findings: findings.map(({ id, severity, causedBy }) => `${id} ${severity} ${causedBy}`),
    gaps: gaps.map(({ what }) => what),
  };
}

/** The built dashboard behind a wire, and every report that it has shown since it first settled. */
export async function start(
  lab: Lab,
  { kubeconfig = lab.kubeconfig, user = undefined, clockError = 0, grace = '0s', speaksHttp2 = true } = {},
) {
  const wire = await new Wire(lab).start({ speaksHttp2 });
  const config = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  config.clusters[0].cluster.server = wire.server;
  config.users[0].user = user ?? config.users[0].user;
  const [wired, clock] = ['kubeconfig', 'clock.cjs'].map((name) => path.join(scratch(), name));
  writeFileSync(wired, JSON.stringify(config));
  writeFileSync(clock, WRONG_CLOCK);
  const env = { NODE_OPTIONS: `--require ${clock}`, CLOCK_ERROR_MS: String(clockError) };
  const flags = ['--kubeconfig', wired, '--grace', grace];
  const server = await serve(flags, { env });
  const first = await server.report();
  await until('its watches', () => wire.isWatched);

  const shown: Report[] = [first];
  let isWatching = true;
  const watching = (async () => {
    // A dashboard that was stopped closes its idle connections as it wakes.
    const poll = () => server.api('report');
    for (; isWatching; await sleep(200)) shown.push((await poll().catch(poll)).json());
  })();
  // A test that has failed never gets to await it.
  watching.catch(() => {});

  return {
    wire,
    kubeconfig: wired,
    server,
    first,
    shown,
    checkNow: () => check(flags, { env }),
    /** Waits for a report that passes, even one that has been replaced since. */
    sees: (what: string, passes: (report: Report) => unknown) => until(what, () => shown.find(passes)),
    /** Waits until it says what a fresh start says. Returns the findings that it showed and that are not true now. */
    async expectRecovered(): Promise<string[]> {
      const fresh = verdictsOf(await check(['--kubeconfig', kubeconfig, '--grace', grace]));
      const since = shown.length;
      await until('the same report as a fresh start', () => {
        const now = verdictsOf(shown.at(-1));
        if (shown.length > since && isDeepStrictEqual(now, fresh)) return true;
        throw new Error(JSON.stringify({ now, fresh }, null, 1));
      });
      isWatching = false;
      await watching;
      await server.stop();
      wire.stop();
      const ids = new Set(shown.flatMap(({ findings }) => findings.map(({ id }) => id)));
      return [...ids].filter((id) => !shown.at(-1).findings.some((finding) => finding.id === id));
    },
  };
}
