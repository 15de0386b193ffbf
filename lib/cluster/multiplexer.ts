import { once } from 'node:events';
import http2 from 'node:http2';
import type https from 'node:https';
import { isIP } from 'node:net';
import tls from 'node:tls';
import { SECOND } from '@/lib/text/time';

/** The least that servers allow. */
const STREAMS_PER_SESSION = 100;
const CONNECT_MS = 15 * SECOND;

interface Slot {
  /** Undefined where the server, or something in front of it, speaks only HTTP/1.1. */
  session: Promise<http2.ClientHttp2Session | undefined>;
  streams: number;
  /** The TLS settings that it was made with, which hold any client certificate. */
  identity: string;
  abandon(): void;
}

/** Carries watches over HTTP/2. A hundred operators take a thousand watches, and a connection for each is too many. */
export class Multiplexer {
  private slots: Slot[] = [];
  private isRefused = false;

  /** A stream with its request sent, or undefined where HTTP/2 is not to be had. */
  async request(url: URL, options: https.RequestOptions): Promise<http2.ClientHttp2Stream | undefined> {
    if (this.isRefused || url.protocol !== 'https:') return undefined;
    const identity = String(options.cert);
    const slot =
      this.slots.find((each) => each.streams < STREAMS_PER_SESSION && each.identity === identity) ??
      this.connect(url, options, identity);
    slot.streams += 1;
    const session = await slot.session;
    const basic = options.auth && { authorization: `Basic ${Buffer.from(options.auth).toString('base64')}` };
    const headers = { ...basic, ...options.headers, ':path': url.pathname + url.search } as http2.OutgoingHttpHeaders;
    return session?.request(headers, { signal: options.signal }).once('close', () => {
      slot.streams -= 1;
      if (slot.streams === 0) slot.abandon();
    });
  }

  dropConnections(): void {
    for (const slot of this.slots) slot.abandon();
  }

  private connect(url: URL, options: https.RequestOptions, identity: string): Slot {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const {
      secureContext,
      rejectUnauthorized,
      servername = isIP(host) ? undefined : host,
    } = options as tls.ConnectionOptions;
    const socket = tls.connect({
      ...(rejectUnauthorized !== undefined && { rejectUnauthorized }),
      host,
      port: Number(url.port) || 443,
      servername,
      secureContext,
      ALPNProtocols: ['h2', 'http/1.1'],
    });
    let opened: http2.ClientHttp2Session | undefined;
    const retire = () => {
      this.slots = this.slots.filter((each) => each !== slot);
    };
    const abandon = () => {
      retire();
      (opened ?? socket).destroy(new Error('the connection was dropped'));
    };
    const open = async () => {
      await once(socket, 'secureConnect', { signal: AbortSignal.timeout(CONNECT_MS) });
      this.isRefused = socket.alpnProtocol !== 'h2';
      if (this.isRefused) return void abandon();
      // Each of its streams is told of an error too.
      opened = http2.connect(url.origin, { createConnection: () => socket }).on('error', retire);
      return opened.on('goaway', retire).on('close', retire);
    };
    socket.on('error', retire);
    const slot: Slot = { session: open(), streams: 0, identity, abandon };
    slot.session.catch(abandon);
    this.slots.push(slot);
    return slot;
  }
}
