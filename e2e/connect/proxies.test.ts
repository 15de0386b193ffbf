import { randomBytes } from 'node:crypto';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { createAuthority, until } from '@/e2e/lab';
import { cleanUp, start } from '@/e2e/product/run';
import { ApiClient } from '@/lib/cluster/client';
import { resolveTarget } from '@/lib/cluster/kubeconfig';
import { ClusterReader } from '@/lib/cluster/reader';
import { Kinds } from '@/lib/snapshot/kinds';
import {
  apiServer,
  commandsFor,
  HIDDEN_NAME,
  httpProxy,
  kubeconfig,
  reply,
  runBoth,
  socksProxy,
  stopServers,
} from './servers';

const BOTH_WORK = { kubectl: { code: 0 }, opvitals: { code: 0 } };

afterEach(async () => {
  await cleanUp();
  stopServers();
});

const hidden = (api, more = {}) => ({ ...api.cluster, server: `https://${HIDDEN_NAME}:${api.port}`, ...more });
const podsIn = (count) =>
  Array.from({ length: count }, (_, index) => ({ type: 'objects', kind: Kinds.Pod, namespace: `n${index}` }));

function follow(cluster, queries) {
  const client = new ApiClient(resolveTarget({ kubeconfig: kubeconfig(cluster) }, {}));
  const reader = new ClusterReader({ client, cluster: {}, onObject() {}, isRoutine: () => false, onChange() {} });
  onTestFinished(() => reader.stop());
  reader.request(queries);
  reader.follow();
  return reader;
}

describe('through a proxy', () => {
  test('HTTPS_PROXY is used, with its password', async () => {
    const [api, proxy] = await Promise.all([apiServer(), httpProxy({ login: 'me:p@ss' })]);
    const through = (login) => ({ env: { HTTPS_PROXY: proxy.url.replace('//', `//${login}@`) } });
    expect(await runBoth(kubeconfig(hidden(api)), through('me:p%40ss'))).toMatchObject(BOTH_WORK);
    const { kubectl, opvitals } = await runBoth(kubeconfig(hidden(api)), through('me:hunter2'));
    expect([kubectl.code, opvitals.code]).toEqual([1, 2]);
    expect(opvitals.stderr).toContain(`the proxy ${proxy.url} opened no tunnel: 407`);
    expect(opvitals.stderr).not.toContain('hunter2');
  });

  test("a proxy may speak TLS, under the cluster's CA", async () => {
    const api = await apiServer();
    const proxy = await httpProxy({ identity: await api.ca.issue({ ips: ['127.0.0.1'] }) });
    expect(await runBoth(kubeconfig(hidden(api, { 'proxy-url': proxy.url })))).toMatchObject(BOTH_WORK);
  });

  test('socks5 leaves the name to the proxy', async () => {
    const [api, proxy] = await Promise.all([apiServer(), socksProxy()]);
    expect(await runBoth(kubeconfig(hidden(api, { 'proxy-url': proxy.url })))).toMatchObject(BOTH_WORK);
    expect(new Set(proxy.asked)).toEqual(new Set([HIDDEN_NAME]));
  });

  test.for([
    ['stalls', async () => (await httpProxy({ stalls: true })).url, /no answer within 15s .* the proxy http:/],
    ['has an unknown scheme', () => 'ftp://127.0.0.1:1', /proxy-url .* is not an http, https or socks5 URL/],
  ])('a proxy that %s ends check with the reason', async ([, url, why]) => {
    const { opvitals } = await commandsFor(kubeconfig(hidden(await apiServer(), { 'proxy-url': await url() })));
    expect(await start(opvitals).exited).toMatchObject({ code: 2, stderr: expect.stringMatching(why) });
  });

  test('250 watches take three tunnels', async () => {
    const [api, proxy] = await Promise.all([apiServer(), httpProxy()]);
    follow(hidden(api, { 'proxy-url': proxy.url }), podsIn(250));
    await until('the watches', () => api.watches.size === 250);
    expect(proxy.asked).toHaveLength(3);
  });

  test('a limit on tunnels is named, where the server has no HTTP/2', async () => {
    const [api, proxy] = await Promise.all([apiServer({ speaksHttp2: false }), httpProxy({ limit: 12 })]);
    const reader = follow(hidden(api, { 'proxy-url': proxy.url }), podsIn(40));
    const reason = await until('a reason', () => reader.snapshot().collections.find(({ state }) => state === 'failed'));
    expect(reason.detail).toContain('opened no tunnel: 503 Too many open connections');
  });
});

describe.for([2, 1])('a watch over HTTP/%i', (version) => {
  const send = (api, type, object) => [...api.watches][0].write(`${JSON.stringify({ type, object })}\n`);
  const lists = (api) => api.requests.filter(({ url }) => url.includes('limit=')).length;
  const watches = (api) => api.requests.filter(({ url }) => url.includes('watch=true'));
  const reopened = (api, count) => until('the watch', () => watches(api).length === count && api.watches.size === 1);

  test('resumes from its last version when it is cut, and lists only after a 410', async () => {
    const api = await apiServer({ speaksHttp2: version === 2 });
    const reader = follow(api.cluster, podsIn(1));
    const collection = () => reader.snapshot().collections[0];
    await reopened(api, 1);
    send(api, 'ADDED', { metadata: { namespace: 'n0', name: 'a', resourceVersion: '9' } });
    await until('the pod', () => collection().items.length === 1);
    const before = collection();
    api.cut();
    await reopened(api, 2);
    expect(watches(api)[1].url).toContain('resourceVersion=9');
    expect([lists(api), collection()]).toEqual([1, before]);
    send(api, 'ERROR', { code: 410, message: 'too old resource version' });
    await until('a second list', () => lists(api) === 2);
  });

  test('that cannot be resumed proves nothing, and gives way to lists', async () => {
    const api = await apiServer({ speaksHttp2: version === 2 });
    const reader = follow(api.cluster, podsIn(1));
    await reopened(api, 1);
    api.answer = ({ url }, response) => url.includes('watch=true') && reply(response, 502);
    api.cut();
    await until('the watch to be missed', () => !reader.snapshot().collections[0].watchedSince);
    await until('a second list', () => lists(api) > 1);
  });

  test('of a Secret resumes without reading it again, and notices a deletion that it missed', async () => {
    const api = await apiServer({ speaksHttp2: version === 2 });
    const secret = { metadata: { namespace: 'a', name: 'tls', resourceVersion: '3' } };
    const reads = () => api.requests.filter(({ url }) => url.endsWith('/tls')).length;
    api.answer = ({ url }, response) => {
      if (url.includes('watch=true')) setImmediate(() => send(api, 'ADDED', secret));
      return url.endsWith('/tls') && reply(response, 200, secret);
    };
    const reader = follow(api.cluster, [{ type: 'objects', kind: Kinds.Secret, namespace: 'a', name: 'tls' }]);
    await reopened(api, 1);
    api.cut();
    await reopened(api, 2);
    expect(reads()).toBe(1);
    api.answer = () => false;
    api.cut();
    await until('the deletion', () => reader.snapshot().collections[0].state === 'absent');
  });
});

test('while every request is answered 429, most wait for their turn, and all go on afterwards', async () => {
  const api = await apiServer();
  api.answer = (_, response) => reply(response, 429, {}, { 'retry-after': '1' });
  const reader = follow(api.cluster, podsIn(100));
  const count = (isHeartbeat) => api.requests.filter(({ url }) => (url === '/version') === isHeartbeat).length;
  await until('the page to say so', () => reader.lost?.includes('429'));
  const [beats, others] = [count(true), count(false)];
  // The heartbeat is retried each second, and so is the clock to count by.
  await until('five more heartbeats', () => count(true) >= beats + 5);
  expect(count(false) - others).toBeLessThan(3 * (count(true) - beats));
  api.answer = () => false;
  await until('the watches', () => api.watches.size === 100 && !reader.lost);
});

test('Retry-After is obeyed', async () => {
  const api = await apiServer();
  const client = new ApiClient(resolveTarget({ kubeconfig: kubeconfig(api.cluster) }, {}));
  onTestFinished(() => client.dropConnections());
  api.answer = ({ url }, response) => reply(response, 429, {}, { 'retry-after': url === '/slow' ? '30' : '1' });
  const abandoned = new AbortController();
  const slow = expect(client.text('/slow', { signal: abandoned.signal })).rejects.toMatchObject({ status: 429 });
  await expect(client.text('/quick')).rejects.toMatchObject({ status: 429 });
  expect(api.requests.map(({ url }) => url).sort()).toEqual([...Array(5).fill('/quick'), '/slow']);
  abandoned.abort();
  await slow;
});

test('a further connection resumes the TLS session, and one to an impostor is still refused', async () => {
  const api = await apiServer({ speaksHttp2: false });
  const resumed = [];
  api.answer = ({ socket }) => void resumed.push(socket.isSessionReused());
  const client = new ApiClient(resolveTarget({ kubeconfig: kubeconfig(api.cluster) }, {}));
  onTestFinished(() => client.dropConnections());
  await client.text('/version');
  client.dropConnections();
  await client.text('/version');
  expect(resumed.at(-1)).toBe(true);

  const { chain: cert, key } = await (await createAuthority('impostor')).issue({ ips: ['127.0.0.1'] });
  api.server.setSecureContext({ cert, key, ticketKeys: randomBytes(48) });
  client.dropConnections();
  await expect(client.text('/version')).rejects.toThrow(/certificate/);
});
