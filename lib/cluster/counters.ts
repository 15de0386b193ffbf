import type { IncomingHttpHeaders } from 'node:http';
import type { CounterSample } from '@/lib/snapshot/snapshot';
import { toIso } from '@/lib/text/time';
import type { ApiClient, RequestOptions } from './client';
import { readLines } from './list-stream';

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

/** Adds a sample. Each carries on which hooks have recovered, so that this outlives the samples that showed it. */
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

/** Reads the API server's own counts of webhook calls once more. */
export async function sampleCounters(
  client: ApiClient,
  options: RequestOptions,
  before: CounterSample[] = [],
): Promise<CounterSample[]> {
  return withSample(before, await sample(client, options));
}
