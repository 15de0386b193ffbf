import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startLab, unschedulable, until } from '@/e2e/lab';
import { whySchema } from '@/lib/report/why';
import { cleanUp, OPVITALS, opvitals, run, scratch, serve } from './run';

const TYPE = 'clusters.db.example.com';
const TO_CLAIM = ['Cluster', 'StatefulSet', 'Pod', 'PersistentVolumeClaim'];

let lab;
let live;

beforeAll(async () => {
  lab = await startLab();
  live = ['--kubeconfig', lab.kubeconfig, '--grace=0s'];
  const [operator, namespace] = await Promise.all([
    lab.operator({ name: 'db-operator', namespace: 'platform', crd: { group: 'db.example.com', kind: 'Cluster' } }),
    lab.namespace('billing'),
  ]);
  const notReady = (message, lastTransitionTime) => ({
    conditions: [{ type: 'Ready', status: 'False', message, lastTransitionTime }],
  });
  // These have failed for longer, so the report only counts billing-db.
  for (let index = 0; index < 12; index += 1)
    await operator.resource(`old-${index}`, { status: notReady('not ready', new Date(Date.now() - 3_600_000)) });
  await operator.resource('fine', { metadata: { namespace } });
  const { apiVersion, kind, metadata } = await operator.resource('billing-db', {
    metadata: { namespace },
    status: notReady('not ready', new Date(Date.now() - 600_000)),
  });
  const resources = { requests: { storage: '2Gi' } };
  const spec = { accessModes: ['ReadWriteOnce'], storageClassName: 'gp3-encrypted', resources };
  await lab.workload({
    name: 'billing-db',
    namespace,
    kind: 'StatefulSet',
    metadata: { ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }] },
    container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
    spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] },
    state: unschedulable('0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.'),
  });
});

afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

async function why(args) {
  const { code, stdout, stderr } = await opvitals(['why', '-o', 'json', ...args]);
  expect(stderr).toBe('');
  return { code, ...whySchema.parse(JSON.parse(stdout)) };
}

const kindsOf = ({ chain }) => chain.map(({ kind }) => kind);

test('-n says where the resource is, and its operator is found elsewhere', async () => {
  const { code, stdout } = await opvitals(['why', 'cluster/billing-db', '-n', 'billing', ...live]);
  expect(stdout.split('\n')[0]).toMatch(
    /^FAILING: Cluster billing-db → .* Pod billing-db-0 Pending → .* → StorageClass gp3-encrypted: does not exist\. The operator is healthy\.$/,
  );
  expect(code).toBe(1);
  expect(await why([`${TYPE}/fine`, ...live])).toMatchObject({
    code: 0,
    state: 'ready',
    operator: 'platform/db-operator',
  });
});

test.each([
  [['billing-db'], 'KIND/NAME'],
  [['pod/billing-db-0'], 'no kind of custom resource called "pod"'],
  [['cluster/billing-db', '-n', 'platform'], 'There is one in billing.'],
  [['cluster/billing-db', '-n', 'billing,platform'], 'Give -n once'],
])('%j exits 2', async (args, words) => {
  expect(await opvitals(['why', ...args, ...live])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('a tenant who can read only their own namespace gets the chain as far as they can see', async () => {
  const rules = [
    { apiGroups: ['', 'apps', 'batch', 'db.example.com'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
  ];
  const kubeconfig = await lab.kubeconfigFor('tenant', rules, 'billing');
  await until('the role to hold', () => lab.shell(`kubectl --kubeconfig ${kubeconfig} -n billing get pods`));
  const tenant = ['--kubeconfig', kubeconfig, '--grace=0s'];
  const answer = await why(['clusters/billing-db', '-n', 'billing', ...tenant]);
  expect(kindsOf(answer)).toEqual(TO_CLAIM);
  expect(answer).toMatchObject({
    code: 1,
    operator: null,
    summary: expect.stringContaining('operator is not in what could be read'),
  });
  expect(answer.gaps.map(({ what }) => what)).toContain('storageclasses.storage.k8s.io');
  expect(await why(['cluster/fine', '-n', 'billing', ...tenant])).toMatchObject({ code: 0, state: 'ready' });
  expect(await opvitals(['why', 'cluster/old-0', '-n', 'platform', ...tenant])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`not permitted (needs list ${TYPE})`),
  });

  const server = await serve([...tenant, '-n', 'billing']);
  await server.report();
  expect(kindsOf((await server.api('why/cluster/billing-db')).json())).toEqual(TO_CLAIM);
  expect((await server.api('why/cluster/old-0?namespace=platform')).status).toBe(503);
});

test('a dump without CRDs or the operator gives the chain too', async () => {
  const file = path.join(scratch(), 'billing.yaml');
  await lab.shell(`kubectl -n billing get ${TYPE},statefulsets,pods,pvc -o yaml > ${file}`);
  expect(kindsOf(await why(['clusters/billing-db', '--from', file, '--grace=0s']))).toEqual(TO_CLAIM);
});

test('a snapshot answers for a resource that its report only counts', async () => {
  const file = path.join(scratch(), 'snapshot.json');
  await run([...OPVITALS, 'snapshot', file, ...live]);
  expect(await why(['cluster/old-11', '--from', file])).toMatchObject({
    code: 1,
    state: 'failing',
    cluster: { source: 'dump' },
  });
});

test('the route reads what the question needs, and leaves the report as it was', async () => {
  const server = await serve(live);
  const idsOf = ({ findings }) => findings.map(({ id }) => id);
  const before = idsOf(await server.report());
  expect(before.join()).not.toContain('billing');
  const answer = await until('a whole answer', async () => {
    const each = whySchema.parse((await server.api(`why/${TYPE}/billing-db?namespace=billing`)).json());
    return !each.loading && each;
  });
  expect(kindsOf(answer)).toEqual([...TO_CLAIM, 'StorageClass']);
  expect(idsOf(await server.report(({ asOf }) => asOf > answer.asOf))).toEqual(before);
  const missing = await server.api('why/cluster/nobody');
  expect([missing.status, missing.json().error]).toEqual([404, 'There is no Cluster "nobody".']);
});

test('the tool of mcp', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const [command, ...args] = [...OPVITALS, 'mcp', ...live];
  await client.connect(new StdioClientTransport({ command, args }));
  onTestFinished(() => client.close());
  const call = (name) => client.callTool({ name: 'why', arguments: { kind: 'Cluster', name } });
  await expect
    .poll(async () => (await call('billing-db')).structuredContent?.chain.at(-1), { timeout: 120_000 })
    .toEqual({ kind: 'StorageClass', name: 'gp3-encrypted' });
  expect(await call('nobody')).toMatchObject({ isError: true, content: [{ text: 'There is no Cluster "nobody".' }] });
});
