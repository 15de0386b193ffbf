import { once } from 'node:events';
import http from 'node:http';
import net, { BlockList, isIP } from 'node:net';
import tls from 'node:tls';
import { messageOf } from '@/lib/text/words';
import type { Login } from './credentials';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080, 'socks5h:': 1080 };

export function addressOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || DEFAULT_PORTS[protocol]) };
}

export function isProxyUrl(text: string): boolean {
  return URL.canParse(text) && new URL(text).protocol in DEFAULT_PORTS;
}

/** Without its user and password. */
export function proxyName({ protocol, host }: URL): string {
  return `the proxy ${protocol}//${host}`;
}

function exempts(entry: string, host: string): boolean {
  const [network = '', prefix] = entry.split('/');
  if (prefix && isIP(network) && isIP(network) === isIP(host) && Number(prefix) <= (isIP(host) === 4 ? 32 : 128)) {
    const family = isIP(host) === 4 ? 'ipv4' : 'ipv6';
    const subnet = new BlockList();
    subnet.addSubnet(network, Number(prefix), family);
    return subnet.check(host, family);
  }
  return entry === '*' || `.${host}`.endsWith(`.${entry.replace(/^\*?\./, '').replace(/:\d+$/, '')}`);
}

/** HTTPS_PROXY and NO_PROXY as kubectl reads them, address ranges included. */
export function proxyFromEnvironment(server: URL, env: Record<string, string | undefined>): string | undefined {
  const { host } = addressOf(server);
  const proxy = server.protocol === 'https:' ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  const exemptions = [
    'localhost',
    '127.0.0.0/8',
    '::1/128',
    ...(env.NO_PROXY || env.no_proxy || '').toLowerCase().split(/[\s,]+/),
  ];
  if (!proxy || exemptions.some((entry) => entry && exempts(entry, host))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

async function askHttpProxy(socket: net.Socket, proxy: URL, server: URL): Promise<void> {
  const path = `${server.hostname}:${addressOf(server).port}`;
  const secret = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { Host: path, ...(proxy.username && { 'Proxy-Authorization': `Basic ${secret}` }) };
  const request = http.request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode, statusMessage }] = await once(request, 'connect');
  if (statusCode !== 200) throw new Error(`${statusCode} ${statusMessage}`);
}

/** The server's name is sent as it is, since often only the proxy can resolve it. */
async function askSocksProxy(socket: net.Socket, proxy: URL, server: URL): Promise<void> {
  const { SocksClient } = (await import('socks')).default;
  const [userId, password] = [proxy.username, proxy.password].map(decodeURIComponent);
  await SocksClient.createConnection({
    command: 'connect',
    proxy: { ...addressOf(proxy), type: 5, userId, password },
    destination: addressOf(server),
    existing_socket: socket,
  });
}

/** A connection to the server through an HTTP, HTTPS or SOCKS5 proxy. */
export async function openTunnel(proxy: URL, server: URL, login: Login, signal: AbortSignal): Promise<net.Socket> {
  const address = addressOf(proxy);
  const isSecure = proxy.protocol === 'https:';
  const socket = isSecure
    ? tls.connect({
        ...login.tls,
        ...address,
        secureContext: login.proxyContext,
        servername: isIP(address.host) ? undefined : address.host,
      })
    : net.connect(address);
  const abort = () => socket.destroy(signal.reason);
  signal.addEventListener('abort', abort);
  try {
    await once(
      socket.on('error', () => {}),
      isSecure ? 'secureConnect' : 'connect',
    );
    await (proxy.protocol.startsWith('socks') ? askSocksProxy : askHttpProxy)(socket, proxy, server);
    return socket;
  } catch (error) {
    socket.destroy();
    throw new Error(`${proxyName(proxy)} opened no tunnel: ${messageOf(error)}`);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}
