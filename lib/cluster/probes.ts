import { digestLog, type LogDigest } from '@/lib/logs/digest';
import { PROBE_PATH } from '@/lib/logs/meanings';
import { maskText } from '@/lib/redact/text';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import type { Probe } from '@/lib/snapshot/requests';
import type { CounterSample, Read, Reply } from '@/lib/snapshot/snapshot';
import { SECOND, toIso } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { type ApiClient, ApiError, type RequestOptions, TimeoutError, unreadFrom } from './client';
import { sampleCounters } from './counters';
import { handshake } from './handshake';

const DEADLINE_MS = 5 * SECOND;
const LOG_LINES = 1000;
const LOG_BYTES = 4 * 1024 * 1024;

type Of<T extends Probe['type']> = Extract<Probe, { type: T }>;

async function readLog(
  client: ApiClient,
  probe: Of<'log'>,
  options: RequestOptions,
  before?: LogDigest,
): Promise<LogDigest> {
  const { namespace, pod, container, previous } = probe;
  const sinceTime = before?.cursor?.replace(/\.\d+/, '');
  const query = { container, previous, timestamps: true, tailLines: LOG_LINES, limitBytes: LOG_BYTES, sinceTime };
  const log = await client.text(
    `${apiPath(Kinds.Pod, namespace, pod)}/log`,
    { ...options, query, accept: '*/*' },
    LOG_BYTES,
  );
  // The kubelet says this with a 200.
  if (log.startsWith('unable to retrieve container logs')) throw new Error(log);
  return digestLog(log, toIso(client.now()), before);
}

/** A GET that the API server hands on to a backend. `isBackends` tells the backend's refusals from the API server's own. */
async function ask(
  client: ApiClient,
  path: string,
  options: RequestOptions,
  isBackends: (error: ApiError) => boolean,
): Promise<Reply> {
  try {
    await client.text(path, options, 4096);
    return { reached: true, status: 200, detail: 'HTTP 200' };
  } catch (error) {
    if (error instanceof TimeoutError) {
      // The silence is the backend's only if the API server itself still answers.
      await client.text('/version', options);
      return { reached: false, detail: error.message };
    }
    if (!(error instanceof ApiError) || error.status === 429) throw error;
    if (isBackends(error)) return { reached: true, status: error.status, detail: `HTTP ${error.status}` };
    if (error.status === 403) throw error;
    return { reached: false, status: error.status, detail: excerpt(maskText(error.message), 500) };
  }
}

function askThroughProxy(
  client: ApiClient,
  { namespace, service, port }: Of<'path'>,
  options: RequestOptions,
): Promise<Reply> {
  const path = `${apiPath(Kinds.Service, namespace, `https:${service}:${port}`)}/proxy${PROBE_PATH}`;
  const fromApiServer =
    /error trying to reach service|no endpoints available|no service port|services\/proxy|^services ".*" not found|dial tcp/;
  return ask(client, path, options, ({ message }) => !fromApiServer.test(message));
}

async function perform(client: ApiClient, probe: Probe, before: unknown, signal: AbortSignal): Promise<unknown> {
  const options = { patienceMs: DEADLINE_MS, signal };
  switch (probe.type) {
    case 'log':
      return readLog(client, probe, options, before as LogDigest | undefined);
    case 'handshake':
      return handshake(client, probe, DEADLINE_MS, signal);
    case 'path':
      return askThroughProxy(client, probe, options);
    case 'api': {
      const path = `/apis/${probe.groupVersion.split('/').map(encodeURIComponent).join('/')}`;
      return ask(client, path, options, ({ status }) => status === 404);
    }
    case 'counters':
      return sampleCounters(client, options, before as CounterSample[] | undefined);
  }
}

/** Runs one probe. `before` is its last result, which logs and counters build on. Never throws. */
export async function runProbe(
  client: ApiClient,
  probe: Probe,
  before: unknown,
  signal: AbortSignal,
): Promise<Read<unknown>> {
  // Patience alone would let a reply that trickles go on for ever.
  const bounded = new AbortController();
  const abort = () => bounded.abort();
  const timer = setTimeout(abort, 3 * DEADLINE_MS);
  signal.addEventListener('abort', abort);
  try {
    return { state: 'found', value: await perform(client, probe, before, bounded.signal) };
  } catch (error) {
    const hasNoLog =
      /previous terminated container .* not found|is waiting to start|is terminated$|^pods ".*" not found/;
    return probe.type === 'log' && error instanceof ApiError && hasNoLog.test(error.message)
      ? { state: 'absent' }
      : unreadFrom(error);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}
