import http2 from 'node:http2';
import type { SecureContext, TLSSocket } from 'node:tls';
import type { Login } from './credentials';
import { type Dialer, IDLE_MS } from './dialer';

/** The least that servers allow. */
const STREAMS_PER_SESSION = 100;
/** The default window of 64 KB would hold a list to that much in each round trip. */
const WINDOW_BYTES = 4 * 2 ** 20;

interface Slot {
  /** Undefined where the server, or something in front of it, speaks only HTTP/1.1. */
  session: Promise<http2.ClientHttp2Session | undefined>;
  streams: number;
  /** The TLS settings that it was made with, which hold any client certificate. */
  context: SecureContext;
}

/** Carries requests over HTTP/2. A hundred operators take a thousand watches, and a connection for each is too many. */
export class Multiplexer {
  private readonly slots = new Set<Slot>();
  private readonly sessions = new Set<http2.ClientHttp2Session>();
  private isRefused = false;

  constructor(private readonly dialer: Dialer) {}

  /** A stream with its request sent, or undefined where HTTP/2 is not to be had. */
  async request(
    url: URL,
    login: Login,
    headers: http2.OutgoingHttpHeaders,
    signal?: AbortSignal,
  ): Promise<http2.ClientHttp2Stream | undefined> {
    if (this.isRefused || url.protocol !== 'https:') return undefined;
    const slot =
      [...this.slots].find(
        ({ streams, context }) => streams < STREAMS_PER_SESSION && context === login.tls.secureContext,
      ) ?? this.connect(url, login);
    slot.streams += 1;
    const session = await slot.session;
    if (session?.closed || session?.destroyed) this.slots.delete(slot);
    try {
      return session?.request({ ...headers, ':path': url.pathname + url.search }, { signal }).once('close', () => {
        slot.streams -= 1;
      });
    } catch (error) {
      slot.streams -= 1;
      throw error;
    }
  }

  dropConnections(): void {
    this.slots.clear();
    for (const session of this.sessions) session.destroy(new Error('the connection was dropped'));
  }

  private connect(url: URL, login: Login): Slot {
    const retire = () => this.slots.delete(slot);
    const open = async () => {
      const socket = (await this.dialer.dial(login, ['h2', 'http/1.1'])) as TLSSocket;
      this.isRefused = socket.alpnProtocol !== 'h2';
      if (this.isRefused) return void socket.destroy();
      const settings = { initialWindowSize: WINDOW_BYTES };
      const session = http2.connect(url.origin, { createConnection: () => socket, settings });
      this.sessions.add(session);
      // A ping keeps a load balancer from taking quiet watches for an idle connection, and shows when it has.
      let isAnswered = true;
      const pinging = setInterval(() => {
        if (session.destroyed) return;
        if (slot.streams === 0 || !isAnswered) {
          retire();
          session.destroy(new Error('the connection went silent'));
          return;
        }
        isAnswered = false;
        session.ping(() => {
          isAnswered = true;
        });
      }, IDLE_MS).unref();
      session.once('connect', () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
      // Each of its streams is told of an error too.
      session.on('error', retire).on('goaway', retire);
      return session.on('close', () => {
        retire();
        clearInterval(pinging);
        this.sessions.delete(session);
      });
    };
    const slot: Slot = { session: open(), streams: 0, context: login.tls.secureContext };
    slot.session.catch(retire);
    this.slots.add(slot);
    return slot;
  }
}
