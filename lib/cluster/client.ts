import http from 'node:http';
import type { ClientHttp2Stream } from 'node:http2';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { SECOND } from '@/lib/text/time';
import manifest from '@/package.json';
import { Credentials } from './credentials';
import { errorFrom, readBody, TimeoutError } from './errors';
import type { Target } from './kubeconfig';
import { Multiplexer } from './multiplexer';

export interface RequestOptions {
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  /** Gives up when nothing has arrived for this long. */
  patienceMs?: number;
  signal?: AbortSignal;
  onHeaders?(headers: http.IncomingHttpHeaders): void;
}

const DEFAULT_PATIENCE_MS = 15 * SECOND;
const MAX_RETRIES = 4;
/** The Date header is only good to a second, so a smaller difference is noise. */
const CLOCK_TOLERANCE_MS = 3 * SECOND;

type Response = Readable & Pick<http.IncomingMessage, 'statusCode' | 'headers'>;

const timeout = (patienceMs: number) => new TimeoutError(`no answer within ${patienceMs / SECOND}s`);

function responseOn(stream: ClientHttp2Stream, patienceMs: number): Promise<Response> {
  stream.setTimeout(patienceMs, () => stream.destroy(timeout(patienceMs)));
  return new Promise((resolve, reject) => {
    stream.once('response', (headers) => resolve(Object.assign(stream, { statusCode: headers[':status'], headers })));
    stream.on('error', reject).once('close', () => reject(new Error('the connection was closed')));
  });
}

/** The only way to the API server, and it can only GET. */
export class ApiClient {
  requests = 0;
  private readonly credentials: Credentials;
  private readonly multiplexer = new Multiplexer();
  private clockOffset = 0;

  constructor(readonly target: Target) {
    this.credentials = new Credentials(target);
  }

  /** The API server's time: it is the one that judges certificates, and a laptop's clock can be off. */
  now(): number {
    return Date.now() + this.clockOffset;
  }

  url(path: string, query: RequestOptions['query'] = {}): URL {
    const url = new URL(this.target.cluster.server + path);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    return url;
  }

  async requestOptions(): Promise<https.RequestOptions> {
    const options = await this.credentials.options();
    this.requests += 1;
    return { ...options, headers: { ...options.headers, 'User-Agent': `opvitals/${manifest.version}` } };
  }

  /** The body of a successful reply. Anything else throws. */
  async open(path: string, options: RequestOptions = {}): Promise<Readable> {
    for (let attempt = 0; ; attempt += 1) {
      const response = await this.send(path, options);
      const status = response.statusCode ?? 0;
      options.onHeaders?.(response.headers);
      const isPacked = response.headers['content-encoding'] === 'gzip';
      const body = isPacked ? pipeline(response, createGunzip({ chunkSize: 64 * 1024 }), () => {}) : response;
      if (status < 300) return body;
      const error = await errorFrom(status, body);
      if (status === 401) this.credentials.forget();
      if (status === 429 && attempt < MAX_RETRIES) {
        await sleep(Math.min(Number(response.headers['retry-after']) || 1, 30) * SECOND, undefined, {
          signal: options.signal,
        });
      } else if (status !== 401 || attempt > 0) throw error;
    }
  }

  async text(path: string, options?: RequestOptions, maxBytes = 8 * 1024 * 1024): Promise<string> {
    return readBody(await this.open(path, options), maxBytes);
  }

  async json(path: string, options?: RequestOptions): Promise<Record<string, unknown>> {
    return JSON.parse(await this.text(path, options));
  }

  dropConnections(): void {
    this.credentials.dropConnections();
    this.multiplexer.dropConnections();
  }

  private async send(path: string, options: RequestOptions): Promise<Response> {
    const { query, accept = 'application/json', patienceMs = DEFAULT_PATIENCE_MS, signal } = options;
    const url = this.url(path, query);
    const base = await this.requestOptions();
    const headers = { ...base.headers, Accept: accept, ...(query?.watch ? {} : { 'Accept-Encoding': 'gzip' }) };
    const isShared = query?.watch && !this.target.cluster.proxyUrl;
    const stream = isShared && (await this.multiplexer.request(url, { ...base, headers, signal }));
    if (stream) return responseOn(stream, patienceMs);
    return new Promise((resolve, reject) => {
      let response: http.IncomingMessage | undefined;
      const request = (url.protocol === 'https:' ? https : http).get(
        url,
        { ...base, headers, signal, timeout: patienceMs },
        (reply) => {
          response = reply;
          // A proxied reply carries the backend's clock, so only this path sets ours.
          if (path === '/version') this.setClock(reply.headers.date);
          resolve(reply);
        },
      );
      request.on('timeout', () => (response ?? request).destroy(timeout(patienceMs)));
      request.on('error', (error: NodeJS.ErrnoException) => {
        // The server may close an idle connection just as we reuse it.
        if (!response && request.reusedSocket && error.code === 'ECONNRESET') resolve(this.send(path, options));
        else reject(error);
      });
    });
  }

  private setClock(date: string | undefined): void {
    const offset = Date.parse(date ?? '') + SECOND / 2 - Date.now();
    if (Math.abs(offset - this.clockOffset) > CLOCK_TOLERANCE_MS)
      this.clockOffset = Math.abs(offset) > CLOCK_TOLERANCE_MS ? offset : 0;
  }
}
