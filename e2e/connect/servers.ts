import { writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { createAuthority, type Identity } from '@/e2e/lab';
import { findBinaries } from '@/e2e/lab/binaries';
import { listenOnLoopback } from '@/e2e/lab/processes';
import { OPVITALS, scratch, start } from '@/e2e/product/run';

/** A name that only our proxies resolve. */
export const HIDDEN_NAME = 'api.cluster.test';

const stops = [];

export function stopServers() {
  for (const stop of stops.splice(0)) stop();
}

async function listen(server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const stop = () => {
    server.close();
    cut();
  };
  stops.push(stop);
  return { server, port: await listenOnLoopback(server), sockets, cut, stop };
}

export function reply(response, code, body = {}, headers = {}): true {
  const status = code < 300 ? body : { kind: 'Status', apiVersion: 'v1', code, message: `HTTP ${code}`, ...body };
  response.writeHead(code, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(status));
  return true;
}

/** An empty cluster over real TLS, for what concerns only the way to it. `answer` may reply in its place. */
export async function apiServer({ ca = undefined as Identity | undefined, speaksHttp2 = true } = {}) {
  ca ??= await createAuthority('cluster');
  const { chain: cert, key } = await ca.issue({ ips: ['127.0.0.1'], dns: [HIDDEN_NAME] });
  const api = { ca, requests: [], watches: new Set(), answer: (_request, _response): unknown => false };
  const handle = (request, response) => {
    const { url, headers, rawHeaders } = request;
    api.requests.push({ url, headers, rawHeaders, client: request.socket.getPeerCertificate().subject?.CN });
    if (api.answer(request, response)) return;
    if (url.includes('watch=true')) {
      api.watches.add(response.on('close', () => api.watches.delete(response)));
      response.writeHead(200).write('');
    } else if (url.includes('limit=')) reply(response, 200, { metadata: { resourceVersion: '7' }, items: [] });
    else reply(response, /^\/(version|api|readyz)(\?|$)/.test(url) ? 200 : 404);
  };
  const options = { cert, key, allowHTTP1: true, requestCert: true, rejectUnauthorized: false };
  const listening = await listen((speaksHttp2 ? http2.createSecureServer : https.createServer)(options, handle));
  const cluster = { server: `https://127.0.0.1:${listening.port}`, 'certificate-authority-data': ca.root.bundle };
  return Object.assign(api, listening, { cluster });
}

/** Both proxies lead to loopback, whatever host they are asked for. */
function tunnel(socket, port, greeting) {
  const upstream = net.connect(port, '127.0.0.1', () => socket.write(greeting));
  upstream.on('error', () => socket.destroy()).on('close', () => socket.destroy());
  socket
    .on('close', () => upstream.destroy())
    .pipe(upstream)
    .pipe(socket);
}

export async function httpProxy({ limit = Infinity, stalls = false, login = '', identity = undefined } = {}) {
  const asked = [];
  let open = 0;
  const server = identity ? https.createServer({ cert: identity.cert, key: identity.key }) : http.createServer();
  server.on('connect', ({ url, headers }, socket) => {
    asked.push(url);
    socket.on('error', () => {});
    if (stalls) return;
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`)
      return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    if (open >= limit) return socket.end('HTTP/1.1 503 Too many open connections\r\n\r\n');
    open += 1;
    socket.on('close', () => {
      open -= 1;
    });
    tunnel(socket, Number(url.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  const { port } = await listen(server);
  return { asked, url: `${identity ? 'https' : 'http'}://127.0.0.1:${port}` };
}

export async function socksProxy() {
  const asked = [];
  const server = net.createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.of(5, 0));
      socket.once('data', (request) => {
        asked.push(request[3] === 3 ? request.subarray(5, -2).toString() : 'an address');
        tunnel(socket, request.readUInt16BE(request.length - 2), Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      });
    }),
  );
  return { asked, url: `socks5://127.0.0.1:${(await listen(server)).port}` };
}

export function file(content, where = path.join(scratch(), 'file')) {
  writeFileSync(where, typeof content === 'string' ? content : JSON.stringify(content));
  return where;
}

/** A kubeconfig with a context for each `name: [cluster, user]`. The first is the current one. */
export function kubeconfigOf(contexts, where?) {
  const entries = Object.entries(contexts);
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': entries[0][0],
    clusters: entries.map(([name, [cluster]]) => ({ name, cluster })),
    users: entries.map(([name, [, user = { token: 'any' }]]) => ({ name, user })),
    contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: name } })),
  };
  return file(config, where);
}

export const kubeconfig = (cluster, user?, where?) => kubeconfigOf({ test: [cluster, user] }, where);

/** The commands with which kubectl, the control, and opvitals each read the cluster. */
export async function commandsFor(config) {
  const { kubectl } = await findBinaries();
  return {
    kubectl: [kubectl, '--kubeconfig', config, 'get', '--raw', '/version'],
    opvitals: [...OPVITALS, 'check', '--kubeconfig', config],
  };
}

export async function runBoth(config, options?) {
  const { kubectl, opvitals } = await commandsFor(config);
  return { kubectl: await start(kubectl, options).exited, opvitals: await start(opvitals, options).exited };
}
