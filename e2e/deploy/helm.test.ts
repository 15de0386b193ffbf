import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { load, loadAll } from 'js-yaml';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { manifest, startLab } from '@/e2e/lab';
import { findPrograms } from '@/e2e/lab/binaries';
import { check, cleanUp, OPVITALS, ROOT, request, run, scratch, served, start } from '@/e2e/product/run';

const CHART = path.join(ROOT, 'deploy/helm/opvitals');

let lab;
let helm;

beforeAll(async () => {
  const programs = await findPrograms(['helm'], ['kubernetes-helm'], 'helm');
  lab = await startLab();
  helm = (args, values = {}) =>
    run([programs.helm, ...args, 'opvitals', CHART, '-n', 'ops', '-f', '-'], {
      env: { KUBECONFIG: lab.kubeconfig },
      input: JSON.stringify(values),
    });
  const shop = await lab.operator({ name: 'shop', namespace: 'shop', webhook: true });
  await Promise.all([shop.resource('first'), lab.namespace('ops')]);
});
afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

/** Installs the chart, and returns what its pod would be given: its arguments, and its ServiceAccount's files. */
async function install(values) {
  await helm(['upgrade', '--install'], values);
  const { spec } = (await lab.api.get(manifest('apps/v1/Deployment', 'ops', 'opvitals'))).spec.template;
  const { status } = await lab.api.request(
    'POST',
    `/api/v1/namespaces/ops/serviceaccounts/${spec.serviceAccountName}/token`,
    { spec: {} },
  );
  const account = scratch();
  for (const [name, content] of Object.entries({
    token: status.token,
    'ca.crt': lab.plane.ca.cert,
    namespace: 'ops',
  })) {
    writeFileSync(path.join(account, name), content);
  }
  const { hostname, port } = new URL(lab.api.server);
  return {
    container: spec.containers[0],
    env: { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port, OPVITALS_SERVICE_ACCOUNT_DIR: account },
  };
}

const gapsWith = (env) => async () => (await check([], { env })).gaps.map(({ chartValue }) => chartValue).sort();

test('by default it listens on loopback and only reads, and says which values would let it see more', async () => {
  const { container, env } = await install({ clusterName: 'prod' });
  expect(container.args.filter((arg) => arg.includes('host='))).toEqual(['--host=127.0.0.1', '--ops-host=127.0.0.1']);
  expect(container.securityContext.readOnlyRootFilesystem).toBe(true);
  const { rules } = await lab.api.get(manifest('rbac.authorization.k8s.io/v1/ClusterRole', undefined, 'opvitals.ops'));
  expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list', 'watch']));
  expect(
    rules.flatMap(({ apiGroups, resources }) => [...apiGroups, ...resources]).filter((name) => /\*|secrets/.test(name)),
  ).toEqual([]);

  const here = ['--port=0', '--ops-port=0', `--data-dir=${scratch()}`];
  const server = await served(start([...OPVITALS, ...container.args, ...here], { env }));
  const report = await server.report(({ operators }) => operators.length > 0);
  expect(report).toMatchObject({ cluster: { name: 'prod' }, findings: [], operators: [{ id: 'shop/shop' }] });
  expect(report.operators[0].signals).toMatchObject({
    workload: { status: 'healthy' },
    lease: { status: 'healthy' },
    webhooks: { status: 'healthy' },
    certificates: { status: 'unknown' },
  });
  expect(new Set(report.gaps.map(({ chartValue }) => chartValue))).toEqual(
    new Set([
      'rbac.apiServerMetrics=true',
      'rbac.customResourceGroups={shop.example.com}',
      'rbac.probeNamespaces={shop}',
      'rbac.secretNamespaces={shop}',
    ]),
  );
  expect((await server.get(`/c/${report.cluster.id}/coverage`)).text).toContain('rbac.secretNamespaces={shop}');
  const probe = container.readinessProbe.exec.command.map((word) =>
    word.replace('http://127.0.0.1:9464', server.opsUrl),
  );
  expect([await run(probe), (await request(`${server.opsUrl}/readyz`)).status]).toEqual(['', 200]);
  await server.stop();
});

test('with the values that `opvitals rbac` prints, nothing is left unread', async () => {
  const { env } = await install(load(await run([...OPVITALS, 'rbac', '--kubeconfig', lab.kubeconfig])));
  await expect.poll(gapsWith(env), { timeout: 120_000 }).toEqual([]);
  expect((await check([], { env })).status).toBe('healthy');
});

test('with everything turned on, the API server accepts it', async () => {
  await Promise.all(
    ['ServiceMonitor', 'PrometheusRule'].map((kind) => lab.crd({ group: 'monitoring.coreos.com', kind })),
  );
  const { container } = await install({
    service: { enabled: true },
    publicUrl: 'https://ops.example.com/opvitals',
    ingress: { enabled: true, tlsSecret: 'tls' },
    auth: {
      tokenSecret: 'token',
      oidc: { issuer: 'https://login.example.com', clientId: 'opvitals', clientSecret: 'oidc', allowedGroups: ['sre'] },
    },
    metrics: { enabled: true, serviceMonitor: { enabled: true }, prometheusRule: { enabled: true } },
    history: { persistence: { enabled: true } },
    prometheus: { url: 'http://prometheus:9090', selector: 'cluster="prod"' },
    config: { operators: { hide: ['a/b'] } },
  });
  const help = await run([...OPVITALS, 'serve', '--help']);
  expect(container.args.slice(1).filter((arg) => !help.includes(`${arg.split('=')[0]} <`))).toEqual([]);
  expect(container.args).toEqual(
    expect.arrayContaining(['--host=0.0.0.0', '--oidc-allowed-group=sre', '--prometheus-selector=cluster="prod"']),
  );
  const only = async (type) => (await lab.api.list(type, 'ops'))[0];
  expect((await only('networking.k8s.io/v1/Ingress')).spec.rules).toMatchObject([
    { host: 'ops.example.com', http: { paths: [{ path: '/opvitals' }] } },
  ]);
  expect((await only('monitoring.coreos.com/v1/PrometheusRule')).spec.groups[0].rules).toHaveLength(3);
  expect((await only('monitoring.coreos.com/v1/ServiceMonitor')).spec.endpoints).toMatchObject([{ port: 'ops' }]);
  expect((await only('v1/PersistentVolumeClaim')).spec.resources.requests.storage).toBe('1Gi');
});

test('with no values, it opens no way in', async () => {
  expect(
    loadAll(await helm(['template']))
      .map((object) => object?.kind)
      .filter(Boolean),
  ).toEqual(['ServiceAccount', 'ClusterRole', 'ClusterRoleBinding', 'Deployment']);
});

test.for([
  [{ service: { enabled: true } }, /needs auth/],
  [{ rbac: { customResourceGroups: ['*'] } }, /would cover Secrets/],
  [{ rbac: { customResourceGroups: [''] } }, /would cover Secrets/],
  [{ auth: { oidc: { issuer: 'https://login.example.com' } } }, /needs publicUrl/],
])('it refuses %j', async ([values, why]) => {
  await expect(helm(['template'], values)).rejects.toThrow(why);
});
