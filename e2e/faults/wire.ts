import type { IncomingMessage, ServerResponse } from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import tls from 'node:tls';
import type { Lab } from '@/e2e/lab';
import { listenOnLoopback } from '@/e2e/lab/processes';

/** Answers a request in the API server's place, or leaves it hanging. False lets it through. */
type Interference = (request: IncomingMessage, response?: ServerResponse) => unknown;

export function refuse(response: ServerResponse | undefined, code: number, message: string, headers = {}): true {
  response?.writeHead(code, headers).end(JSON.stringify({ kind: 'Status', code, message }));
  return true;
}

const endToEnd = (headers: object) =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(:|connection|keep-alive|transfer-encoding)/.test(name)),
  );

/** The network between opvitals and the lab's real API server, and what can go wrong on it. */
export class Wire {
  interfere?: Interference;
  readonly requests: string[] = [];
  server = '';
  private readonly sockets = new Set<tls.TLSSocket>();
  private readonly watches = new Map<ServerResponse, IncomingMessage>();
  private readonly listed = new Set<string>();
  private readonly agent: https.Agent;
  private listener?: http2.Http2SecureServer;

  constructor(private readonly lab: Lab) {
    this.agent = new https.Agent({ ca: lab.plane.ca.cert, keepAlive: true });
  }

  async start({ speaksHttp2 = true } = {}): Promise<this> {
    const { cert, key } = await this.lab.plane.ca.issue({ ips: ['127.0.0.1'] });
    const createServer = speaksHttp2 ? http2.createSecureServer : https.createServer;
    this.listener = createServer({ cert, key, allowHTTP1: true }, (request, response) =>
      this.forward(request, response),
    )
      .on('upgrade', (request, socket) => this.tunnel(request, socket))
      .on('secureConnection', (socket) => this.sockets.add(socket.on('close', () => this.sockets.delete(socket))));
    this.server = `https://127.0.0.1:${await listenOnLoopback(this.listener)}`;
    return this;
  }

  /** Whether everything that was listed has its watch open. */
  get isWatched(): boolean {
    const watched = new Set([...this.watches.keys()].map(({ req }) => req.url?.split('?')[0]));
    return [...this.listed].every((route) => watched.has(route));
  }

  /** The open watches stay open, and deliver nothing more. New ones work. */
  muteWatches(): void {
    for (const [response, reply] of this.watches) reply.unpipe(response);
  }

  /** Ends the open watches as the API server does when their version is too old. */
  expireWatches(): void {
    this.muteWatches();
    const event = { type: 'ERROR', object: { kind: 'Status', code: 410, message: 'too old resource version' } };
    for (const response of this.watches.keys()) response.end(`${JSON.stringify(event)}\n`);
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  stop(): void {
    this.listener?.close();
    this.cut();
    this.agent.destroy();
  }

  private forward(request: IncomingMessage, response: ServerResponse): void {
    this.requests.push(request.url ?? '');
    if (this.interfere?.(request, response)) return;
    const { url = '' } = request;
    const headers = endToEnd(request.headers);
    const upstream = https.get(this.lab.api.server + url, { headers, agent: this.agent }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, endToEnd(reply.headers)).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
      if (/[?&]limit=/.test(url) && reply.statusCode === 200) this.listed.add(url.split('?')[0]);
      if (url.includes('watch=true')) this.watches.set(response, reply);
    });
    upstream.on('error', () => response.destroy());
    response.on('close', () => {
      this.watches.delete(response);
      if (!upstream.res?.complete) upstream.destroy();
    });
  }

  private tunnel(request: IncomingMessage, socket): void {
    this.requests.push(request.url ?? '');
    socket.on('error', () => {});
    if (this.interfere?.(request)) return;
    const port = Number(new URL(this.lab.api.server).port);
    const upstream = tls.connect({ host: '127.0.0.1', port, ca: this.lab.plane.ca.cert });
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    upstream
      .on('error', () => socket.destroy())
      .pipe(socket)
      .pipe(upstream);
    socket.on('close', () => upstream.destroy());
  }
}
