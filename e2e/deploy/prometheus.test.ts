import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { oomKilled, startLab, until } from '@/e2e/lab';
import { freePort } from '@/e2e/lab/processes';
import { cleanUp, ROOT, request, run, scratch, serve, start } from '@/e2e/product/run';
import { HOUR, MINUTE, SECOND, toMs } from '@/lib/text/time';

const ALERTS = path.join(ROOT, 'deploy/helm/opvitals/files/alerts.yaml');
const NOW = Math.floor(Date.now() / MINUTE) * MINUTE;

let lab;
let shop;
let server;
let prometheus;

/** What kube-state-metrics would have had from five hours ago until four: two restarts of an operator's pod, since gone. */
function pastRestarts() {
  const series = (pod, cluster, valueAt) =>
    Array.from({ length: 61 }, (_, minute) => {
      const labels = `cluster="${cluster}",namespace="shop",pod="${pod}",container="manager"`;
      return `kube_pod_container_status_restarts_total{${labels}} ${valueAt(minute)} ${(NOW - 5 * HOUR + minute * MINUTE) / SECOND}\n`;
    });
  return [
    ...series('shop-6d5f7b9c4-x7k2p', 'prod', (minute) => (minute < 30 ? 5 : 7)),
    ...series('shop-6d5f7b9c4-zzzzz', 'another', (minute) => minute),
    ...series('storefront-6d5f7b9c4-x7k2p', 'prod', (minute) => minute),
    '# EOF\n',
  ].join('');
}

beforeAll(async () => {
  const [cwd, port, opsPort] = [scratch(), await freePort(), await freePort()];
  prometheus = `http://127.0.0.1:${port}`;
  const files = {
    'past.txt': pastRestarts(),
    // The shipped rules, without their waits.
    'alerts.yaml': readFileSync(ALERTS, 'utf8').replace(/^ +for: .*\n/gm, ''),
    'prometheus.yml': JSON.stringify({
      global: { scrape_interval: '2s', evaluation_interval: '1s' },
      rule_files: ['alerts.yaml'],
      scrape_configs: [{ job_name: 'opvitals', static_configs: [{ targets: [`127.0.0.1:${opsPort}`] }] }],
    }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(cwd, name), content);
  await run(['promtool', 'tsdb', 'create-blocks-from', 'openmetrics', 'past.txt', 'data'], { cwd });
  start(
    [
      'prometheus',
      '--config.file=prometheus.yml',
      '--storage.tsdb.path=data',
      `--web.listen-address=127.0.0.1:${port}`,
    ],
    { cwd },
  );

  lab = await startLab();
  shop = await lab.operator({ name: 'shop', namespace: 'shop', webhook: true });
  await until('Prometheus', async () => (await request(`${prometheus}/-/ready`)).status === 200);
  const links = [
    '--public-url=https://ops.example.com',
    `--prometheus-url=${prometheus}/`,
    '--prometheus-selector=cluster="prod"',
  ];
  server = await serve(['--kubeconfig', lab.kubeconfig, '--grace=0s', `--ops-port=${opsPort}`, ...links]);
});
afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

async function query(expression) {
  const { data } = (await request(`${prometheus}/api/v1/query?${new URLSearchParams({ query: expression })}`)).json();
  return data.result.map(({ metric, value }) => ({ ...metric, value: Number(value[1]) }));
}
const expectQuery = (expression) => expect.poll(() => query(expression), { timeout: 120_000, interval: 250 });

test('the alert rules pass their own tests', async () => {
  expect(await run(['promtool', 'test', 'rules', path.join(import.meta.dirname, 'alerts.test.yaml')])).toContain(
    'SUCCESS',
  );
});

test('Prometheus scrapes status, expiry, lease age, probes and freshness, and promtool finds no fault in them', async () => {
  await expectQuery('opvitals_operator_status == 1').toMatchObject([
    { operator: 'shop/shop', status: 'healthy', cluster_name: 'lab' },
  ]);
  await expectQuery('count(opvitals_probe_success == 1)').toEqual([{ value: 2 }]);
  await expectQuery('round((min(opvitals_certificate_expiry_timestamp_seconds) - time()) / 86400)').toEqual([
    { value: 78 },
  ]);
  await expectQuery('count({__name__=~"opvitals_(lease_age_seconds|stale|last_refresh_timestamp_seconds)"})').toEqual([
    { value: 3 },
  ]);
  await expectQuery('ALERTS').toEqual([]);
  const { text } = await request(`${server.opsUrl}/metrics`);
  expect(await run(['promtool', 'check', 'metrics'], { input: text })).toBe('');
  for (const { metadata } of await lab.api.list('v1/Pod', 'shop')) expect(text).not.toContain(metadata.name);
});

test("restarts from before we were watching come from Prometheus, and only this operator's", async () => {
  const timeline = await until('the backfill', async () => {
    const answer = (await server.api('timeline')).json();
    return answer.backfilled.length > 0 && answer;
  });
  expect(timeline.restarts).toMatchObject([{ operator: 'shop/shop', pod: 'shop-6d5f7b9c4-x7k2p', count: 2 }]);
  expect(Math.floor((NOW - toMs(timeline.restarts[0].at)) / HOUR)).toBe(4);
  expect(timeline.backfilled).toHaveLength(1);
  const [{ sparkline }] = (await server.api('pages/overview')).json().cards.filter(({ id }) => id === 'shop/shop');
  expect(sparkline[sparkline.indexOf(2) + 1]).toBe(0);
});

test('a fault with several symptoms pages once, with a link that opens it', async () => {
  await shop.setState(oomKilled());
  await expectQuery('count(opvitals_finding{root="false"}) >= bool 2').toEqual([{ value: 1 }]);
  await expectQuery('ALERTS').toMatchObject([
    { alertname: 'OpvitalsRootCause', code: 'workload/oom-killed', severity: 'critical' },
  ]);
  const [{ url }] = await query('ALERTS');
  expect((await server.get(url.replace('https://ops.example.com', ''))).text).toContain('OOM-killed');
});

test('it pages when opvitals loses the cluster, and when opvitals itself is gone', async () => {
  await lab.plane.stopApiServer();
  await expectQuery('ALERTS{alertname="OpvitalsStale"}').toMatchObject([{ cluster_name: 'lab' }]);
  await server.stop();
  await expectQuery('ALERTS{alertname="OpvitalsAbsent"}').toMatchObject([{ cluster_name: 'lab' }]);
});
