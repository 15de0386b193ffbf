import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadScenarios, manifest, oomKilled, stageAll, startLab, until } from '@/e2e/lab';
import manifestOfPackage from '@/package.json';
import { check, cleanUp, serve } from './run';

const RBAC = 'rbac.authorization.k8s.io';

let lab;
let billing;

beforeAll(async () => {
  lab = await startLab();
  [billing] = await Promise.all([
    lab.operator({ name: 'billing-operator', state: oomKilled() }),
    lab.operator({ name: 'shop-operator', webhook: true }),
    loadScenarios(['S0', 'S4-a']).then((scenarios) => stageAll(lab, scenarios)),
  ]);
});

afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

/** The flags of a user who has only the built-in `view` role: in one namespace, or else in all. */
async function viewer(name, namespace) {
  const kubeconfig = await lab.kubeconfigFor(name, []);
  await lab.apply(
    manifest(`${RBAC}/v1/${namespace ? 'RoleBinding' : 'ClusterRoleBinding'}`, namespace, `${name}-views`, {
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', namespace: 'default', name }],
    }),
  );
  await until('the role to hold', () =>
    lab.shell(`kubectl --kubeconfig ${kubeconfig} -n ${billing.namespace} get pods`),
  );
  return ['--kubeconfig', kubeconfig, '--grace=0s'];
}

const codesOf = ({ findings }, { id }) => findings.filter(({ operator }) => operator === id).map(({ code }) => code);

test('with the view role it finds faults, calls nothing healthy, and its coverage page says what to grant', async () => {
  const server = await serve(await viewer('viewer'));
  const report = await server.report();
  expect(codesOf(report, billing)).toEqual(['workload/oom-killed']);
  expect(report.operators.find(({ name }) => name === 'shop-operator').status).toBe('unknown');
  expect(report.operators.filter(({ status }) => status === 'healthy')).toEqual([]);
  expect(report.gaps.map(({ permission }) => permission)).toContain('list, watch leases.coordination.k8s.io');
  const { text } = await server.get(`/c/${report.cluster.id}/coverage`);
  expect(text).toMatch(/coordination\.k8s\.io[\s\S]*a second|a second[\s\S]*coordination\.k8s\.io/);
});

test('with the view role in one namespace, -n finds the fault there', async () => {
  const report = await check([...(await viewer('tenant', billing.namespace)), '-n', billing.namespace]);
  expect(report.operators.map(({ id }) => id)).toEqual([billing.id]);
  expect(codesOf(report, billing)).toEqual(['workload/oom-killed']);
});

test('the audit log shows only reads, no list of Secrets or of all pods, and our own User-Agent', async () => {
  const everything = [
    { apiGroups: ['*'], resources: ['*'], verbs: ['*'] },
    { nonResourceURLs: ['*'], verbs: ['*'] },
  ];
  const flags = ['--kubeconfig', await lab.kubeconfigFor('audited', everything), '--grace=0s'];
  const audited = () => lab.plane.audit().filter(({ user }) => user.username.endsWith(':audited'));
  const readsCounters = () => audited().some(({ requestURI }) => requestURI === '/metrics');
  await check(flags);
  expect(readsCounters(), 'a check whose probes pass has no use for the counters').toBe(false);
  await (await serve(flags)).report();
  await until('the counters', readsCounters);
  await until('its watches', () =>
    audited().some(({ verb, objectRef }) => verb === 'watch' && objectRef.resource === 'secrets'),
  );
  const events = audited();
  const distinct = (values) => [...new Set(values)].sort();
  const about = (resource) => events.filter(({ objectRef }) => objectRef?.resource === resource);

  expect(distinct(events.map(({ verb }) => verb))).toEqual(['get', 'list', 'watch']);
  expect(distinct(events.map(({ userAgent }) => userAgent))).toEqual([`opvitals/${manifestOfPackage.version}`]);
  expect(distinct(events.flatMap(({ objectRef }) => objectRef?.subresource ?? []))).toEqual([
    'log',
    'portforward',
    'proxy',
  ]);
  expect(distinct(about('secrets').map(({ verb, objectRef }) => `${verb} ${objectRef.name ? 'one' : 'all'}`))).toEqual([
    'get one',
    'watch one',
  ]);
  expect(about('pods').filter(({ objectRef }) => !objectRef.namespace)).toEqual([]);
});
