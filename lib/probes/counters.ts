import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import type { ApiClient, RequestOptions } from '@/lib/cluster/client';
import { readLines } from '@/lib/cluster/list-stream';
import { SECOND, toIso } from '@/lib/text/time';
import { defineProbe } from './define';

export interface CounterSample {
  at: string;
  /** The API server's start time, since each instance counts by itself. */
  instance: string;
  /** Calls that failed, by webhook name. */
  failures: Record<string, number>;
  /** All calls to those webhooks. */
  calls?: Record<string, number>;
  /** Those of them that have been seen to answer since their last failure. */
  recovered?: string[];
}

const SAMPLES_KEPT = 20;

const FAILURES =
  /^apiserver_admission_webhook_(?:fail_open_count\{|rejection_count\{(?=.*error_type="calling_webhook_error")).*?\bname="([^"]+)".*\} (\S+)$/;
const CALLS = /^apiserver_admission_webhook_admission_duration_seconds_count\{.*?\bname="([^"]+)".*\} (\S+)$/;

function addUp(totals: Map<string, number>, pattern: RegExp, line: string): void {
  const [, name, value] = pattern.exec(line) ?? [];
  if (name) totals.set(name, (totals.get(name) ?? 0) + Number(value));
}

async function sample(client: ApiClient, options: RequestOptions): Promise<CounterSample> {
  const [failures, calls] = [new Map<string, number>(), new Map<string, number>()];
  let instance = '';
  const onHeaders = (headers: IncomingHttpHeaders) => {
    instance = String(headers['process-start-time-unix'] ?? '');
  };
  for await (const line of readLines(await client.open('/metrics', { ...options, accept: 'text/plain', onHeaders }))) {
    // Metrics come in order of name, and with many CRDs tens of megabytes follow ours.
    if (instance && line.startsWith('# HELP ') && line > '# HELP apiserver_admission_x') break;
    addUp(failures, FAILURES, line);
    addUp(calls, CALLS, line);
    if (line.startsWith('process_start_time_seconds ')) instance = line.split(' ')[1] ?? '';
  }
  return {
    at: toIso(client.now()),
    instance,
    failures: Object.fromEntries(failures),
    calls: Object.fromEntries([...calls].filter(([name]) => failures.has(name))),
  };
}

/** Adds a sample. Each carries on which webhooks have recovered, so that this outlives the samples that showed it. */
export function withSample(samples: CounterSample[], next: CounterSample): CounterSample[] {
  const last = samples.findLast(({ instance }) => instance === next.instance);
  const recovered = Object.keys(next.failures).filter(
    (name) =>
      last &&
      last.failures[name] === next.failures[name] &&
      (last.recovered?.includes(name) || Number(next.calls?.[name]) > Number(last.calls?.[name])),
  );
  return [...samples, { ...next, recovered }].slice(-SAMPLES_KEPT);
}

const totals = z.record(z.string(), z.number());

/** The API server's own counts of webhook calls. */
export const countersProbe = defineProbe<object, CounterSample[]>({
  type: 'counters',
  what: "the API server's webhook counters",
  permission: 'get /metrics',
  chartValue: 'apiServerMetrics',
  restMs: 30 * SECOND,
  key: () => '',
  schema: z.array(
    z.looseObject({
      at: z.iso.datetime({ offset: true }),
      instance: z.string(),
      failures: totals,
      calls: totals.optional(),
      recovered: z.array(z.string()).optional(),
    }),
  ),
  run: async (_, { client, options, before = [] }) => withSample(before, await sample(client, options)),
});
