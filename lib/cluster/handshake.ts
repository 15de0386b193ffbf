import { Duplex } from 'node:stream';
import tls from 'node:tls';
import { type ClientOptions, WebSocket } from 'ws';
import { apiPath, Kinds } from '@/lib/snapshot/kinds';
import { excerpt } from '@/lib/text/words';
import type { ApiClient } from './client';
import { errorFrom } from './errors';

export interface HandshakeTarget {
  namespace: string;
  pod: string;
  port: number;
  /** The server name to ask for. */
  host: string;
}

export type Handshake =
  { outcome: 'tls'; chain: string } | { outcome: 'refused' | 'not-tls' | 'no-answer' | 'inconclusive'; detail: string };

const [DATA_CHANNEL, ERROR_CHANNEL] = [0, 1];
const PORT_PREFIX_BYTES = 2;
/** The kubelet reports a failed dial on the error channel, which can come after the data channel has ended. */
const LAST_WORDS_MS = 200;

/** Keeps Node from completing a chain with roots of its own. */
const NO_ROOTS = tls.createSecureContext({ ca: [] });

interface Request {
  namespace: string;
  pod: string;
  port: number;
  host: string;
}

/** Every certificate as it was sent. `getPeerCertificate` would drop those that are out of order, which Go accepts. */
function chainOf(socket: tls.TLSSocket): string {
  const blocks = new Set<string>();
  for (let link = socket.getPeerX509Certificate(); link && !blocks.has(link.toString()); link = link.issuerCertificate)
    blocks.add(link.toString());
  return [...blocks].join('');
}

function outcomeOf(error: NodeJS.ErrnoException, kubeletSaid: string): Handshake {
  if (/connection refused/i.test(kubeletSaid)) return { outcome: 'refused', detail: 'connection refused' };
  if (kubeletSaid) return { outcome: 'inconclusive', detail: excerpt(kubeletSaid) };
  if (/wrong version number|packet length too long|unknown protocol/i.test(error.message)) {
    return { outcome: 'not-tls', detail: 'it answered a TLS hello with something that is not TLS' };
  }
  return { outcome: 'inconclusive', detail: error.code ?? excerpt(error.message) };
}

/** Shakes hands with a pod through port-forward, and returns the chain that it sent, unjudged. */
export async function handshake(
  client: ApiClient,
  request: Request,
  deadlineMs: number,
  signal: AbortSignal,
): Promise<Handshake> {
  const url = client.url(`${apiPath(Kinds.Pod, request.namespace, request.pod)}/portforward`, { ports: request.port });
  const socket = new WebSocket(url, 'v4.channel.k8s.io', (await client.requestOptions(signal)) as ClientOptions);
  const deadline = AbortSignal.timeout(deadlineMs);
  const tunnel = new Duplex({
    read() {},
    write: (chunk, _, done) => socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), () => done()),
  });
  let kubeletSaid = '';
  const greeted = new Set<number | undefined>();
  socket.on('message', (frame: Buffer) => {
    const payload = frame.subarray(greeted.has(frame[0]) ? 1 : 1 + PORT_PREFIX_BYTES);
    greeted.add(frame[0]);
    if (payload.length === 0) return;
    if (frame[0] === ERROR_CHANNEL) kubeletSaid += payload.toString();
    tunnel.push(frame[0] === DATA_CHANNEL ? payload : null);
  });
  socket.on('close', () => tunnel.push(null));
  const abandon = () => socket.terminate();
  signal.addEventListener('abort', abandon);

  try {
    return await new Promise<Handshake>((resolve, reject) => {
      deadline.onabort = () => {
        const detail = `no answer within ${deadlineMs / 1000}s`;
        // Until the kubelet has greeted us, the silence is the tunnel's and says nothing about the pod.
        if (greeted.size > 0) resolve({ outcome: 'no-answer', detail });
        else reject(new Error(`port-forward gave ${detail}`));
      };
      socket.on('error', reject);
      socket.on('unexpected-response', (_, response) => errorFrom(response.statusCode ?? 0, response).then(reject));
      socket.on('open', () => {
        const session = tls.connect(
          { socket: tunnel, servername: request.host, rejectUnauthorized: false, secureContext: NO_ROOTS },
          () => {
            resolve({ outcome: 'tls', chain: chainOf(session) });
            session.end();
          },
        );
        session.on('error', (error) => setTimeout(() => resolve(outcomeOf(error, kubeletSaid)), LAST_WORDS_MS));
      });
    });
  } finally {
    signal.removeEventListener('abort', abandon);
    // Lets our last flight reach the server, which would otherwise log a broken handshake.
    setTimeout(abandon, LAST_WORDS_MS).unref();
  }
}
