import { reportSchema } from '@/lib/report/schema';
import { expect, test } from './fixtures';

test('the report, the list of clusters and the timeline are served as JSON', async ({ calm: { dashboard, shop } }) => {
  expect(reportSchema.parse(await dashboard.report()).operators.map(({ id }) => id)).toContain(shop.id);
  expect(await dashboard.get('/api/v1/clusters')).toMatchObject({
    clusters: [{ id: dashboard.cluster, name: 'calm' }],
  });
  const { observed, statuses } = await (await fetch(dashboard.api('timeline', { operator: shop.id }))).json();
  expect(observed).not.toEqual([]);
  expect(new Set(statuses.map(({ operator }) => operator))).toEqual(new Set([shop.id]));
});

test('a bad request gets an error that names the cause', async ({ request, calm: { dashboard } }) => {
  const refusals = [
    [`${dashboard.origin}/api/v1/clusters/another/report`, 404, 'does not watch a cluster with the id another'],
    [dashboard.api('report', { at: 'teatime' }), 400, '"teatime" is not'],
    [dashboard.api('report', { at: '2020-01-01T00:00:00Z' }), 404, 'was not watching at 2020-01-01'],
    [dashboard.api('timeline', { from: '2999-01-01T00:00:00Z' }), 400, 'is after'],
    [dashboard.api('postmortem', { format: 'pdf' }), 400, 'markdown or html'],
    [dashboard.api('postmortem', { finding: 'x' }), 404, 'never saw'],
    [dashboard.api('pages/constructor'), 404, 'no page constructor'],
  ] as const;
  for (const [url, status, words] of refusals) {
    const response = await request.get(url);
    expect([response.status(), (await response.json()).error]).toEqual([status, expect.stringContaining(words)]);
  }
});

test("the Kubernetes route reads an operator's objects, and nothing else", async ({
  request,
  calm: { dashboard, shop },
}) => {
  const deployment = dashboard.api(`k8s/apis/apps/v1/namespaces/shop/deployments/${shop.name}`);
  expect(await (await request.get(deployment)).json()).toMatchObject({ metadata: { name: shop.name } });
  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE'])
    expect((await request.fetch(deployment, { method })).status()).toBe(405);
  for (const path of ['api/v1/namespaces/shop/secrets', 'api/v1/namespaces/default/serviceaccounts/default'])
    expect((await request.get(dashboard.api(`k8s/${path}`))).status()).toBe(403);
});
