import { writeFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { manifest, oomKilled, startLab, until } from '@/e2e/lab';
import { check, cleanUp, opvitals, scratch, serve } from './run';

const PLANTED = 'planted-4f9a7c1e';

let lab;
let shop;
let live;
let server;

beforeAll(async () => {
  lab = await startLab();
  live = ['--kubeconfig', lab.kubeconfig, '--grace', '0s'];
  shop = await lab.operator({
    name: 'shop',
    namespace: 'shop',
    webhook: true,
    container: { env: [{ name: 'DB_PASSWORD', value: PLANTED }] },
    metadata: { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': `{"x":"${PLANTED}"}` } },
  });
  await shop.resource('first');
  await lab.workload({ name: 'storefront', namespace: 'shop' });
  await lab.apply(manifest('v1/Secret', 'shop', 'unrelated', { stringData: { password: PLANTED } }));
  shop.log(`connecting with token=${PLANTED}`);
  server = await serve(live);
});
afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

test('the report route gives the same document as check', async () => {
  const { asOf: _, ...served } = await server.report(({ status }) => status === 'healthy');
  expect(await check(live)).toEqual({ ...served, asOf: expect.any(String) });
  expect((await server.clusters()).clusters).toEqual([{ id: served.cluster.id, name: 'lab', status: 'healthy' }]);
});

test('every route of the OpenAPI document answers as it says', async () => {
  const { paths, components } = (await server.get('/api/v1/openapi.json')).json();
  const report = await server.report();
  const ajv = new Ajv({ strict: false });
  for (const [route, { get }] of Object.entries(paths)) {
    const reply = await server.get(
      route
        .replace('{cluster}', report.cluster.id)
        .replace('{kind}/{name}', 'widget/first?namespace=shop')
        .replace('{path}', 'apis/apps/v1/namespaces/shop/deployments/shop'),
    );
    const content = get.responses[200].content[reply.headers['content-type'].split(';')[0]];
    expect([route, reply.status, content]).toEqual([route, 200, expect.any(Object)]);
    const schema = components.schemas[content.schema?.$ref.split('/').at(-1)];
    if (schema) expect([route, ajv.validate(schema, reply.json()), ajv.errors]).toEqual([route, true, null]);
  }
  const schema = (await server.get('/api/v1/report.schema.json')).json();
  expect([ajv.validate(schema, await check(['--demo'])), ajv.validate(schema, { ...report, status: 'fine' })]).toEqual([
    true,
    false,
  ]);
});

describe('the Kubernetes proxy', () => {
  const k8s = (apiPath) => server.api(`k8s/${apiPath}`);

  test("serves an operator's objects and logs, with nothing secret in them", async () => {
    const [{ certSecrets }] = (await server.report()).operators;
    const [{ metadata: pod }] = (await lab.api.list('v1/Pod', 'shop')).filter(({ metadata }) =>
      metadata.name.startsWith('shop-'),
    );
    const paths = [
      'apis/apps/v1/namespaces/shop/deployments/shop',
      `api/v1/namespaces/shop/secrets/${certSecrets[0]}`,
      `api/v1/namespaces/shop/pods/${pod.name}/log?tailLines=50&follow=true`,
      `api/v1/namespaces/shop/pods/${pod.name}`,
      'apis/shop.example.com/v1/namespaces/shop/widgets/first',
    ];
    const replies = await Promise.all(paths.map(k8s));
    expect(replies.map(({ status, text }) => [status, text.includes(PLANTED)])).toEqual(paths.map(() => [200, false]));
    const [deployment, secret, log] = replies;
    expect(deployment.text).toContain('DB_PASSWORD');
    expect(deployment.text).not.toContain('last-applied');
    expect(new Set(Object.values(secret.json().data))).toEqual(new Set(['[redacted]']));
    expect(log.text).toContain('connecting with token=[redacted]');
  });

  test.for([
    'api/v1/namespaces/shop/secrets/unrelated',
    'api/v1/namespaces/shop/secrets',
    'api/v1/secrets',
    'apis/apps/v1/namespaces/shop/deployments/storefront',
    'apis/apps/v1/namespaces/shop/deployments/shop/scale',
    'apis/apps/v1/namespaces/shop/deployments/shop/log',
    'apis/apps/v1/namespaces/shop/deployments/shop%2F..%2Fstorefront',
    'metrics',
  ])('refuses %s', async (apiPath) => {
    expect((await k8s(apiPath)).status).toBe(403);
  });

  test.for(['POST', 'PUT', 'PATCH', 'DELETE'])('refuses %s', async (method) => {
    const { id } = (await server.report()).cluster;
    expect(
      (await server.get(`/api/v1/clusters/${id}/k8s/apis/apps/v1/namespaces/shop/deployments/shop`, { method })).status,
    ).toBe(405);
  });
});

test('an operator and its CRD that appear later are picked up', async () => {
  const late = await lab.operator({ name: 'late', namespace: 'late' });
  await late.resource('first');
  const { operators } = await server.report(
    (report) => report.operators.find(({ id }) => id === 'late/late')?.resources?.total === 1,
  );
  expect(operators.find(({ id }) => id === 'late/late').crdGroups).toEqual(['late.example.com']);
});

test('a port that is taken is named', async () => {
  const result = await opvitals(['--demo', '--port', new URL(server.url).port]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('the port is in use') });
});

describe('history', () => {
  test('outlives the cure and kill -9, with a second instance on the same folder', async () => {
    const args = [...live, '--data-dir', scratch()];
    const both = await Promise.all([serve(args), serve(args)]);
    const seenByBoth = (status) => Promise.all(both.map((each) => each.report((report) => report.status === status)));
    await seenByBoth('healthy');
    await shop.setState(oomKilled());
    const [failing] = await seenByBoth('failing');
    await shop.repair();
    await shop.replacePods();
    await seenByBoth('healthy');
    await Promise.all(both.map(({ stop }) => stop('SIGKILL')));
    expect(both.map(({ output }) => output.stderr)).toEqual(['', '']);

    const again = await serve(args);
    expect((await again.api(`report?at=${failing.asOf}`)).json().status).toBe('failing');
    const { episodes, restarts } = (await again.api('timeline')).json();
    const episode = episodes.find(({ finding }) => finding.code === 'workload/oom-killed');
    expect(episode).toMatchObject({
      to: expect.any(String),
      finding: {
        evidence: expect.arrayContaining([expect.objectContaining({ text: expect.stringContaining('exit code 137') })]),
      },
    });
    expect(restarts).toMatchObject([{ operator: 'shop/shop', reason: 'OOMKilled', exitCode: 137, count: 7 }]);
    expect((await again.api('report?at=2020-01-01T00:00:00Z')).status).toBe(404);
  });

  test('that cannot be written is said so, and the dashboard goes on', async () => {
    const notAFolder = path.join(scratch(), 'file');
    writeFileSync(notAFolder, '');
    const crippled = await serve([...live, '--data-dir', notAFolder]);
    const { cluster } = await crippled.report();
    await until('the warning', () => crippled.output.stderr.includes('History is not being saved'));
    expect((await crippled.get(`/c/${cluster.id}`)).text).toContain('History is not being saved');
  });
});
