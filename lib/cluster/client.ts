import http from 'node:http';
import { type ClientHttp2Stream, constants } from 'node:http2';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { SECOND } from '@/lib/text/time';
import manifest from '@/package.json';
import { Credentials, type Login } from './credentials';
import { Dialer } from './dialer';
import { errorFrom, readBody, TimeoutError, UnauthorizedError } from './errors';
import type { Target } from './kubeconfig';
import { Multiplexer } from './multiplexer';
import { Throttle } from './throttle';
import { turnToSend } from './turns';

export interface RequestOptions {
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  /** Gives up when nothing has arrived for this long. */
  patienceMs?: number;
  signal?: AbortSignal;
  /** The one POST. The API server answers it, and stores nothing. */
  review?: { apiVersion: string; kind: 'SubjectAccessReview'; spec: object };
  onHeaders?(headers: http.IncomingHttpHeaders): void;
}

const DEFAULT_PATIENCE_MS = 15 * SECOND;
/** About what the API server takes over a small list. */
const SERVICE_MS = 15;
/** For each of our three queues. Priority and Fairness holds 300 waiting requests of one user by default. */
const MOST_IN_FLIGHT = 64;
const MAX_RETRIES = 4;
/** The Date header is only good to a second, so a smaller difference is noise. */
const CLOCK_TOLERANCE_MS = 3 * SECOND;

/** The API server answers these itself. A 401 on another path may be a kubelet's, a webhook's or an aggregated API's. */
const OWN_PATHS = ['/version', '/api'];

type Response = Readable & Pick<http.IncomingMessage, 'statusCode' | 'headers'>;

const timeout = (patienceMs: number) => new TimeoutError(`no answer within ${patienceMs / SECOND}s`);

const headersOf = ({ headers }: Login) => ({ ...headers, 'User-Agent': `opvitals/${manifest.version}` });

const CLOSED = 'the connection was closed';

function responseOn(stream: ClientHttp2Stream, patienceMs: number): Promise<Response> {
  stream.setTimeout(patienceMs, () => stream.destroy(timeout(patienceMs)));
  return new Promise((resolve, reject) => {
    const onClose = () => reject(new Error(CLOSED));
    stream.on('error', reject).once('close', onClose);
    stream.once('response', (headers) =>
      resolve(Object.assign(stream.off('close', onClose), { statusCode: headers[':status'], headers })),
    );
  });
}

/** The only way to the API server, and it can only GET and ask for an access review. */
export class ApiClient {
  requests = 0;
  readonly throttle = new Throttle();
  private readonly credentials: Credentials;
  private readonly dialer: Dialer;
  private readonly multiplexer: Multiplexer;
  private readonly rejections = new WeakMap<Login, Promise<boolean>>();
  private hasLoggedIn = false;
  private clockOffset = 0;
  /** The shortest time from a request to its reply so far. */
  private roundTripMs = Number.POSITIVE_INFINITY;

  constructor(readonly target: Target) {
    this.credentials = new Credentials(target);
    this.dialer = new Dialer(target.cluster);
    this.multiplexer = new Multiplexer(this.dialer);
  }

  /** The API server's time: it is the one that verifies certificates, and a laptop's clock can be off. */
  now(): number {
    return Date.now() + this.clockOffset;
  }

  /** How many requests to have under way, so that about `atServer` of them are at the API server and the rest in transit. */
  inFlight(atServer: number): number {
    const inTransit = Math.floor(atServer * (this.roundTripMs / SERVICE_MS));
    return Math.min(atServer + inTransit, MOST_IN_FLIGHT);
  }

  url(path: string, query: RequestOptions['query'] = {}): URL {
    const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
    return new URL(this.target.cluster.server + path + (given.length > 0 ? `?${new URLSearchParams(given)}` : ''));
  }

  /** For a request that another library sends. */
  async requestOptions(signal?: AbortSignal): Promise<https.RequestOptions> {
    await this.throttle.turn(signal).then(turnToSend);
    const login = await this.login();
    this.requests += 1;
    return { agent: this.dialer.agent(login), headers: headersOf(login) };
  }

  /** The body of a successful reply. Anything else throws. */
  async open(path: string, options: RequestOptions = {}): Promise<Readable> {
    let rejected: Login | undefined;
    for (let attempt = 0; ; attempt += 1) {
      // The heartbeat does not queue, or the page would be late to say that the API server refuses us.
      if (path !== '/version') await this.throttle.turn(options.signal).then(turnToSend);
      const login = await this.login();
      if (login === rejected) throw new UnauthorizedError();
      const sentAt = performance.now();
      const response = await this.send(path, login, options);
      this.roundTripMs = Math.min(this.roundTripMs, performance.now() - sentAt);
      const status = response.statusCode ?? 0;
      this.throttle.note(status);
      // A proxied reply carries the backend's clock, so only this path sets ours.
      if (path === '/version') this.setClock(response.headers.date);
      options.onHeaders?.(response.headers);
      const isPacked = response.headers['content-encoding'] === 'gzip';
      const body = isPacked ? pipeline(response, createGunzip({ chunkSize: 64 * 1024 }), () => {}) : response;
      if (status < 300) return body;
      const error = await errorFrom(status, body, response.headers['content-type']);
      if (status === 401 && (OWN_PATHS.includes(path) || (await this.isRejected(login)))) {
        login.reject();
        if (rejected) throw new UnauthorizedError();
        rejected = login;
      } else if (status === 429 && attempt < MAX_RETRIES) {
        const pause = Math.min(Number(response.headers['retry-after']) || 1, 30) * SECOND;
        await sleep(pause, undefined, { signal: options.signal }).catch(() => Promise.reject(error));
      } else throw error;
    }
  }

  async text(path: string, options?: RequestOptions, maxBytes = 8 * 1024 * 1024): Promise<string> {
    return (await readBody(await this.open(path, options), maxBytes)).toString();
  }

  async json(path: string, options?: RequestOptions): Promise<Record<string, unknown>> {
    return JSON.parse(await this.text(path, options));
  }

  dropConnections(): void {
    this.multiplexer.dropConnections();
    this.dialer.dropConnections();
  }

  /** The first login may take its time. A later one that waits for a person must not leave the page looking current. */
  private async login(): Promise<Login> {
    let timer: NodeJS.Timeout | undefined;
    const waiting = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error('the credential plugin has not finished; it may be waiting for a login'));
      if (this.hasLoggedIn) timer = setTimeout(giveUp, DEFAULT_PATIENCE_MS);
    });
    const login = await Promise.race([this.credentials.login(), waiting]).finally(() => clearTimeout(timer));
    this.hasLoggedIn = true;
    return login;
  }

  /** Asks the API server itself, once for all the requests that meet a 401 together. */
  private isRejected(login: Login): Promise<boolean> {
    const ask = async () => {
      const response = await this.send('/api', login, {});
      await readBody(response, 2 ** 20);
      return response.statusCode === 401;
    };
    const answer = this.rejections.get(login) ?? ask().finally(() => this.rejections.delete(login));
    this.rejections.set(login, answer);
    return answer;
  }

  private async send(path: string, login: Login, options: RequestOptions, isRetry = false): Promise<Response> {
    const { query, accept = 'application/json', patienceMs = DEFAULT_PATIENCE_MS, signal, review } = options;
    const url = this.url(path, query);
    const isStream = query?.watch || query?.follow;
    const headers = { ...headersOf(login), Accept: accept, ...(isStream ? {} : { 'Accept-Encoding': 'gzip' }) };
    this.requests += 1;
    const stream = !review && (await this.multiplexer.request(url, login, headers, signal));
    if (stream) {
      return responseOn(stream, patienceMs).catch((error) => {
        // The server may close a connection just as we reuse it.
        const wasClosed = error.code === 'ECONNRESET' || stream.rstCode === constants.NGHTTP2_REFUSED_STREAM;
        if (isRetry || !(wasClosed || error.message === CLOSED)) throw error;
        return this.send(path, login, options, true);
      });
    }
    return new Promise((resolve, reject) => {
      let response: http.IncomingMessage | undefined;
      const request = (url.protocol === 'https:' ? https : http).request(
        url,
        { agent: this.dialer.agent(login), method: review ? 'POST' : 'GET', headers, signal, timeout: patienceMs },
        (reply) => {
          response = reply;
          resolve(reply);
        },
      );
      request.setTimeout(patienceMs, () => (response ?? request).destroy(timeout(patienceMs)));
      request.on('error', (error: NodeJS.ErrnoException) => {
        if (!response && request.reusedSocket && error.code === 'ECONNRESET') resolve(this.send(path, login, options));
        else reject(error);
      });
      if (review) request.setHeader('Content-Type', 'application/json');
      request.end(review && JSON.stringify(review));
    });
  }

  private setClock(date: string | undefined): void {
    const offset = Date.parse(date ?? '') + SECOND / 2 - Date.now();
    if (Math.abs(offset - this.clockOffset) > CLOCK_TOLERANCE_MS)
      this.clockOffset = Math.abs(offset) > CLOCK_TOLERANCE_MS ? offset : 0;
  }
}
