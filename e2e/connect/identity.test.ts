import { createHash } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { until } from '@/e2e/lab';
import { appRoutes } from '@/e2e/product/routes';
import { cleanUp, OPVITALS, opvitals, ROOT, scratch, serve, served, start } from '@/e2e/product/run';
import { HISTORY_FILE } from '@/lib/history';
import { openDatabase } from '@/lib/history/database';
import { apiServer, kubeconfig, kubeconfigOf, reply, stopServers } from './servers';

/** A moment of the sample history, at which its one operator was failing. */
const THEN = '2026-12-01T03:02:15Z';

afterEach(async () => {
  await cleanUp();
  stopServers();
});

/** Clusters behind one proxy. Only the token `admin` may read kube-system, and `nobody` no ConfigMap either. */
async function behindProxy() {
  const api = await apiServer();
  const proxy = {
    isDown: false,
    ca: api.ca,
    cluster: (name) => ({ ...api.cluster, server: `${api.cluster.server}/${name}` }),
  };
  api.answer = (request, response) => {
    const [, name, rest] = /^\/(\w+)(.*)/.exec(request.url);
    const token = request.headers.authorization.slice('Bearer '.length);
    if (proxy.isDown) return reply(response, 503, { message: 'no healthy upstream' });
    if (rest.endsWith('/kube-system'))
      return reply(response, token === 'admin' ? 200 : 403, { metadata: { name: 'kube-system', uid: `uid-${name}` } });
    if (rest.endsWith('/kube-root-ca.crt'))
      return reply(response, token.startsWith('nobody') ? 403 : 200, { data: { 'ca.crt': `CA of ${name}` } });
    return /^\/(version|readyz)/.test(rest) && reply(response, 200);
  };
  return proxy;
}

async function sampleHistoryOf(id) {
  const dataDir = scratch();
  copyFileSync(path.join(ROOT, 'lib/history/sample-v1.sqlite'), path.join(dataDir, HISTORY_FILE));
  const database = await openDatabase(path.join(dataDir, HISTORY_FILE));
  for (const table of ['changes', 'restarts', 'watches']) database.prepare(`UPDATE ${table} SET cluster = ?`).run([id]);
  database.close();
  return ['--data-dir', dataDir, '--retention=36500d'];
}

const reportOf = (server, id, query = '') => server.get(`/api/v1/clusters/${id}/report${query}`);

test('clusters behind one proxy are all shown, and a second context of one cluster is named', async () => {
  const { cluster } = await behindProxy();
  const config = kubeconfigOf({
    east: [cluster('east'), { token: 'viewer' }],
    'east-again': [cluster('east'), { token: 'viewer' }],
    west: [cluster('west'), { token: 'nobody' }],
    north: [cluster('north'), { token: 'nobody' }],
    'north-or-not': [cluster('north'), { token: 'nobody-else' }],
  });
  const server = await serve(['--all-contexts', '--kubeconfig', config]);
  await until('every context', async () => (await server.clusters()).unreachable.length === 0);
  const { clusters, duplicates } = await server.clusters();
  expect(new Set(clusters.map(({ id }) => id)).size).toBe(4);
  expect(duplicates).toEqual([{ name: expect.stringMatching(/^east/), id: clusters[0].id }]);
  expect((await server.get('/fleet')).text).toContain('The same cluster as');
});

test('links pass both ways between colleagues of whom only one may read kube-system', async () => {
  const { cluster } = await behindProxy();
  const configs = kubeconfigOf({
    west: [cluster('west'), { token: 'viewer' }],
    east: [cluster('east'), { token: 'viewer' }],
  });
  const admin = await serve(['--kubeconfig', kubeconfig(cluster('east'), { token: 'admin' })]);
  const colleague = await serve(['--kubeconfig', configs, '--context=east']);
  const stranger = await serve(['--kubeconfig', configs, '--context=west']);
  const { id } = (await colleague.report()).cluster;
  expect((await reportOf(admin, id)).json().cluster.id).toBe('uid-east');

  const query = `?alias=${(await admin.api('pages/overview')).json().frame.linkAlias}`;
  expect((await reportOf(colleague, 'uid-east', query)).json().cluster.id).toBe(id);
  const clusterPages = appRoutes().filter((page) => page.startsWith('/c/'));
  expect(clusterPages).toContain('/c/[cluster]/operators/[namespace]/[name]');
  for (const page of clusterPages) {
    const link = page.replace('[cluster]', 'uid-east').replace(/\[\w+\]/g, 'any');
    expect((await colleague.get(link)).text, page).toContain('Unknown cluster');
    expect((await colleague.get(link + query)).text, page).not.toContain('Unknown cluster');
  }
  expect((await reportOf(stranger, 'uid-east', query)).status).toBe(404);
  expect((await colleague.get('/c/uid-east/history?range=7d')).text).toContain(`href="/c/${id}/history?range=7d"`);

  const link = `https://example.com/c/uid-east${query}`;
  const { stdout } = await opvitals(['open', link, '--port', new URL(colleague.url).port]);
  expect(stdout).toBe(`${colleague.url}/c/uid-east${query}\n`);
  const opened = await served(start([...OPVITALS, 'open', link, '--port=0', '--kubeconfig', configs]));
  expect((await opened.report()).cluster.name).toBe('east');
});

test("the id that an earlier release made from the kubeconfig's CA keeps its links and history", async () => {
  const { cluster, ca } = await behindProxy();
  const oldId = createHash('sha256').update(ca.cert).digest('hex').slice(0, 32);
  const history = await sampleHistoryOf(oldId);
  for (const token of ['viewer', 'admin']) {
    const server = await serve(['--kubeconfig', kubeconfig(cluster('east'), { token }), ...history]);
    const { id } = (await server.report()).cluster;
    expect(id).not.toBe(oldId);
    for (const each of [oldId, id])
      expect((await reportOf(server, each, `?at=${THEN}`)).json().operators).toMatchObject([{ status: 'failing' }]);
    await server.stop();
  }
});

test('a cluster that is down at start shows its history as stale, and goes live when it answers', async () => {
  const proxy = await behindProxy();
  const config = kubeconfig(proxy.cluster('east'), { token: 'admin' });
  const history = await sampleHistoryOf('uid-east');
  // The first run learns which cluster the context leads to. Its own readings are dropped, so that the sample is the last.
  const first = await serve(['--kubeconfig', config, ...history]);
  await first.stop();
  const [, sample] = await sampleHistoryOf('uid-east');
  copyFileSync(path.join(history[1], 'clusters.json'), path.join(sample, 'clusters.json'));

  proxy.isDown = true;
  const server = await serve(['--kubeconfig', config, '--data-dir', sample, '--retention=36500d']);
  expect(server.output.stderr).toContain('no healthy upstream');
  const report = await server.report();
  expect(report).toMatchObject({ cluster: { id: 'uid-east' }, stale: true, operators: [{ name: 'widget-operator' }] });
  expect(report.status).not.toBe('healthy');
  expect((await reportOf(server, 'uid-east', `?at=${THEN}`)).json().status).toBe('failing');
  for (const page of [
    '',
    '/history',
    '/coverage',
    '/webhooks',
    '/certificates',
    '/operators/widgets/widget-operator',
  ]) {
    const { status, text } = await server.get(`/c/uid-east${page}`);
    expect([page, status, text.includes('no healthy upstream')]).toEqual([page, 200, true]);
  }
  for (const route of ['timeline', 'postmortem', 'snapshot']) expect((await server.api(route)).status).toBe(200);

  proxy.isDown = false;
  expect((await server.report(({ stale }) => !stale)).cluster.id).toBe('uid-east');
  expect((await server.clusters()).clusters).toHaveLength(1);
});
