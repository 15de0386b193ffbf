import { BlockList, isIP } from 'node:net';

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
  const host = server.hostname.replace(/^\[|\]$/g, '');
  const proxy =
    server.protocol === 'https:' ? (env.HTTPS_PROXY ?? env.https_proxy) : (env.HTTP_PROXY ?? env.http_proxy);
  const exemptions = [
    'localhost',
    '127.0.0.0/8',
    '::1/128',
    ...(env.NO_PROXY ?? env.no_proxy ?? '').toLowerCase().split(/[\s,]+/),
  ];
  if (!proxy || exemptions.some((entry) => entry && exempts(entry, host))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
