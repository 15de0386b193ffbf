import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net, { isIP } from 'node:net';
import tls from 'node:tls';
import { SECOND } from '@/lib/text/time';
import type { Login } from './credentials';
import type { Target } from './kubeconfig';
import { addressOf, openTunnel, proxyName } from './proxy';

const CONNECT_SECONDS = 15;
/** Under the idle timeouts of load balancers, some of which drop a connection without a word. */
export const IDLE_MS = 30 * SECOND;

/** Makes every connection to one API server, directly or through its proxy, within a deadline. */
export class Dialer {
  private readonly server: URL;
  private readonly proxy?: URL;
  private readonly dialing = new Set<AbortController>();
  private pool?: { context: tls.SecureContext; agent: http.Agent };
  /** Each port-forward takes a connection of its own, and resuming a TLS session spares both sides most of its cost. */
  private readonly sessions = new WeakMap<tls.SecureContext, Buffer>();
  private readonly sockets = new Set<net.Socket>();

  constructor({ server, proxyUrl }: Target['cluster']) {
    this.server = new URL(server);
    this.proxy = proxyUrl ? new URL(proxyUrl) : undefined;
  }

  /** Keeps HTTP/1.1 connections open, for as long as the client certificate is the same. */
  agent(login: Login): http.Agent {
    if (this.pool?.context === login.tls.secureContext) return this.pool.agent;
    const { Agent } = this.server.protocol === 'https:' ? https : http;
    const agent = Object.assign(new Agent({ keepAlive: true, maxFreeSockets: 32, timeout: IDLE_MS }), {
      createConnection: (_: unknown, done: (error: unknown, socket?: net.Socket) => void) =>
        void this.dial(login, ['http/1.1']).then((socket) => done(null, socket), done),
    });
    this.pool = { context: login.tls.secureContext, agent };
    return agent;
  }

  async dial(login: Login, protocols: string[]): Promise<net.Socket> {
    const { server, proxy } = this;
    const attempt = new AbortController();
    const { signal } = attempt;
    const through = proxy ? ` through ${proxyName(proxy)}` : '';
    // Counted in ticks, so that time in which this process was busy or stopped is not held against the server.
    let seconds = 0;
    const timer = setInterval(() => {
      seconds += 1;
      if (seconds === CONNECT_SECONDS)
        attempt.abort(new Error(`no answer within ${seconds}s when connecting${through}`));
    }, SECOND);
    this.dialing.add(attempt);
    let socket: net.Socket | undefined;
    try {
      socket = this.tracked(
        proxy ? await openTunnel(proxy, server, login, signal) : net.connect(addressOf(server)),
      ).setNoDelay();
      if (!proxy) await once(socket, 'connect', { signal });
      if (server.protocol !== 'https:') return socket;
      const { host } = addressOf(server);
      const servername = isIP(host) ? undefined : host;
      const { secureContext } = login.tls;
      const session = this.sessions.get(secureContext);
      socket = this.tracked(tls.connect({ socket, host, servername, ...login.tls, session, ALPNProtocols: protocols }));
      socket.on('session', (ticket) => this.sessions.set(secureContext, ticket));
      await once(socket, 'secureConnect', { signal });
      return socket;
    } catch (error) {
      socket?.destroy();
      this.sessions.delete(login.tls.secureContext);
      throw signal.aborted ? signal.reason : error;
    } finally {
      clearInterval(timer);
      this.dialing.delete(attempt);
    }
  }

  dropConnections(): void {
    for (const attempt of this.dialing) attempt.abort(new Error('the connection was dropped'));
    for (const socket of [...this.sockets].reverse()) socket.destroy();
    this.pool = undefined;
  }

  /** Whoever uses the socket hears of its errors. Between two users, an error must not end the process. */
  private tracked<S extends net.Socket>(socket: S): S {
    this.sockets.add(socket);
    return socket.on('error', () => {}).once('close', () => this.sockets.delete(socket));
  }
}
