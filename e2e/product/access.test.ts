import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import Provider from 'oidc-provider';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort, listenOnLoopback } from '@/e2e/lab/processes';
import { check, cleanUp, ROOT, request, scratch, serve } from './run';

const TOKEN = 'a-token-that-is-long-enough';
const bearer = { authorization: `Bearer ${TOKEN}` };
const browser = { accept: 'text/html' };

let routes;

/** Every page and route there is, found from the files, so that a new one cannot be forgotten. */
beforeAll(async () => {
  const { cluster, operators } = await check(['--demo']);
  const [{ namespace, name }] = operators;
  const values = { cluster: cluster.id, namespace, name, area: 'lease', page: 'overview', '...path': 'api/v1/pods' };
  const filesIn = (folder) => readdirSync(path.join(ROOT, folder), { recursive: true }).map(String);
  const pages = filesIn('app').filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file));
  routes = [
    ...pages.map((file) =>
      `/${path.dirname(file)}`.replace(/\/\.$/, '/').replace(/\[(.*?)\]/g, (_, key) => values[key]),
    ),
    `/_next/static/${filesIn('dist/web/static').find((file) => file.endsWith('.js'))}`,
    ...filesIn('public').map((file) => `/${file}`),
    '/no/such/page',
  ];
});
afterAll(cleanUp);

async function statusesOf(server, options) {
  expect(routes.length).toBeGreaterThan(20);
  return new Set(await Promise.all(routes.map(async (route) => (await server.get(route, options)).status)));
}

describe('on loopback, with no authentication', () => {
  let server;
  beforeAll(async () => {
    server = await serve(['--demo', '--allowed-host', 'ops.example.com', '--ops-port=0']);
  });

  test.for([
    { host: 'evil.example.com' },
    { host: 'localhost.evil.example.com:3000' },
    { host: '127.0.0.1.example.com' },
    { origin: 'https://evil.example.com' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' },
  ])('every route and stream refuses %j', async (headers) => {
    expect(await statusesOf(server, { headers })).toEqual(new Set([403]));
  });

  test.for([
    { host: 'localhost:8080' },
    { host: '[::1]:8080' },
    { host: 'OPS.example.com', origin: 'https://ops.example.com' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' },
  ])('it answers %j', async (headers) => {
    expect((await server.get('/api/v1/clusters', { headers })).status).toBe(200);
  });

  test('a page allows only its own scripts, each by a nonce that is new every time', async () => {
    const [page, again] = [await server.get('/fleet'), await server.get('/fleet')];
    const policy = page.headers['content-security-policy'];
    const [, nonce] = /script-src 'self' 'nonce-([^']+)';/.exec(policy);
    expect(policy).toContain("frame-ancestors 'none'");
    expect(again.headers['content-security-policy']).not.toContain(nonce);
    expect(page.text.match(/<script[^>]*>/g).filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  });

  test('the ops port serves health and metrics, and none of the dashboard', async () => {
    const ops = { get: (route, options) => request(server.opsUrl + route, options) };
    for (const route of ['/healthz', '/readyz', '/metrics']) expect((await ops.get(route)).status).toBe(200);
    expect(await statusesOf(ops)).toEqual(new Set([404]));
    expect((await ops.get('/metrics', { headers: { host: 'evil.example.com' } })).status).toBe(403);
    expect((await server.get('/metrics')).status).toBe(404);
  });
});

describe('with a token', () => {
  let server;
  const signIn = (fields) => server.get('/auth/token', { method: 'POST', body: String(new URLSearchParams(fields)) });
  beforeAll(async () => {
    const file = path.join(scratch(), 'token');
    writeFileSync(file, `${TOKEN}\r\n`);
    server = await serve(['--demo', '--token-file', file]);
  });

  test.for([{}, browser, { authorization: 'Bearer wrong' }, { cookie: 'opvitals_session=e30.e30.' }])(
    'no route answers %j',
    async (headers) => {
      expect(await statusesOf(server, { headers })).toEqual(new Set([401]));
    },
  );

  test('it is taken from a header, and never from a link', async () => {
    expect(await statusesOf(server, { headers: bearer })).not.toContain(401);
    expect((await server.get(`/api/v1/clusters?token=${TOKEN}`)).status).toBe(401);
    expect((await server.get(`/auth/token?token=${TOKEN}`)).status).toBe(401);
  });

  test('a person signs in with a form, and lands on the link that they opened', async () => {
    expect((await server.get('/fleet?at=1', { headers: browser })).text).toContain(
      'name="destination" value="/fleet?at=1"',
    );
    expect(await signIn({ token: 'wrong' })).toMatchObject({
      status: 401,
      text: expect.stringContaining('That is not the token'),
    });
    const { headers } = await signIn({ token: TOKEN, destination: '/fleet?at=1' });
    expect(headers).toMatchObject({
      location: '/fleet?at=1',
      'set-cookie': [expect.stringMatching(/HttpOnly; SameSite=Lax/)],
    });
    expect((await server.get('/fleet', { headers: { cookie: headers['set-cookie'][0].split(';')[0] } })).status).toBe(
      200,
    );
  });

  test.for(['https://example.com', '//example.com', '/\\example.com', '/\t/example.com'])(
    'signing in never leads on to %j',
    async (destination) => {
      expect((await signIn({ token: TOKEN, destination })).headers.location).toBe('/');
    },
  );
});

describe('with OIDC', () => {
  const host = createServer();
  let server;

  beforeAll(async () => {
    const issuer = `http://127.0.0.1:${await listenOnLoopback(host)}`;
    const port = await freePort();
    const provider = new Provider(issuer, {
      clients: [
        { client_id: 'opvitals', client_secret: 'secret', redirect_uris: [`http://127.0.0.1:${port}/auth/callback`] },
      ],
      claims: { openid: ['sub'], groups: ['groups'] },
      // The name that signs in is also the account's one group.
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId, groups: [accountId] }) }),
    });
    host.on('request', provider.callback());
    const flags = [
      `--oidc-issuer=${issuer}`,
      '--oidc-client-id=opvitals',
      '--oidc-allowed-group=sre',
      `--public-url=http://127.0.0.1:${port}/`,
    ];
    server = await serve(['--demo', `--port=${port}`, ...flags], {
      env: { OPVITALS_OIDC_CLIENT_SECRET: 'secret', OPVITALS_TOKEN: TOKEN },
    });
  });
  afterAll(() => void host.close());

  /** Follows redirects with a cookie jar, and fills in the provider's own login and consent forms. */
  async function visit(route, login) {
    const jar = new Map();
    let [url, form] = [new URL(route, server.url), undefined];
    for (;;) {
      const headers = {
        ...browser,
        cookie: [...jar.values()].join('; '),
        'content-type': 'application/x-www-form-urlencoded',
      };
      const reply = await request(url, { headers, method: form ? 'POST' : 'GET', body: form });
      for (const cookie of reply.headers['set-cookie'] ?? []) jar.set(cookie.split('=')[0], cookie.split(';')[0]);
      const prompt = /name="prompt" value="(\w+)"/.exec(reply.text)?.[1];
      if (!prompt && !reply.headers.location) return { ...reply, url, jar };
      form = prompt && String(new URLSearchParams({ prompt, login, password: 'any' }));
      url = new URL(reply.headers.location ?? url, url);
    }
  }

  test('no route answers without credentials, and programs can still use the token', async () => {
    expect(await statusesOf(server)).toEqual(new Set([401]));
    expect(await statusesOf(server, { headers: browser })).toEqual(new Set([302]));
    expect((await server.get('/api/v1/clusters', { headers: bearer })).status).toBe(200);
  });

  test('a member of an allowed group lands on the link that they opened', async () => {
    const { status, url } = await visit('/fleet?from=chat', 'sre');
    expect([status, url.href]).toEqual([200, `${server.url}/fleet?from=chat`]);
  });

  test('anyone else is refused, and gets no session', async () => {
    const { status, text, jar } = await visit('/fleet', 'sales');
    expect([status, text, jar.has('opvitals_session')]).toEqual([
      403,
      expect.stringContaining('none of the allowed groups'),
      false,
    ]);
    const cookie = jar.get('opvitals_signing_in').replace('signing_in', 'session');
    expect((await server.get('/api/v1/clusters', { headers: { cookie } })).status).toBe(401);
  });

  test('an answer to a sign-in that was not begun here is refused', async () => {
    expect((await server.get('/auth/callback?code=x&state=y')).status).toBe(401);
  });
});
