import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { readFiles, readOne } from '@/e2e/dump/files';
import { byHand, listOf, toYaml } from '@/e2e/dump/layouts';
import { LAST_WORDS, reportOn, rootsIn, sampleCluster } from '@/e2e/dump/sample';
import { verdictLine } from '@/lib/report/wording';
import { Kinds } from '@/lib/snapshot/kinds';
import { View } from '@/lib/snapshot/view';
import { Fixture } from '@/lib/testing/fixture';
import { groupBy } from '@/lib/text/collections';
import { writeSnapshot } from '.';

const { capture } = sampleCluster();
const ofKind = (kind) => capture.objects.filter((object) => object.kind === kind);
const CRASH = ['workload/crash-loop widget-operator'];

describe("Rancher's support-bundle-kit", () => {
  const pathOf = ({ apiVersion, kind, metadata: { namespace } }) =>
    `bundle/yamls/${namespace ? `namespaced/${namespace}` : 'cluster'}/${apiVersion}/${kind.toLowerCase()}s.yaml`;
  const asSaved = (items) =>
    toYaml(JSON.parse(JSON.stringify({ ...listOf(items), metadata: { continue: '' } }).replaceAll('""', '"null"')));
  const bundle = (objects) =>
    Object.fromEntries([
      ['bundle/metadata.yaml', `bundlename: bundle\nbundlecreatedat: "${capture.at.toISOString()}"\n`],
      ...[...groupBy(objects, pathOf)].map(([path, items]) => [path, asSaved(items)]),
      ...capture.logs
        .filter(({ previous }) => previous)
        .map(({ namespace, pod, container, text }) => [`bundle/logs/${namespace}/${pod}/${container}.log.1`, text]),
    ]);

  test('gives the cause from the previous log, as at the time in its metadata', async () => {
    const snapshot = await readFiles(bundle(capture.objects));
    const report = reportOn(snapshot);
    expect([snapshot.problems, snapshot.asOf, rootsIn(report)]).toEqual([[], capture.at.toISOString(), CRASH]);
    expect(report.findings[0].summary).toContain(LAST_WORDS);
    expect(new View(snapshot).list(Kinds.Deployment, 'widgets').unread).toBeUndefined();
  });

  test('"null" is empty, and a Secret without its keys was not collected', async () => {
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
    const metadata = { namespace: 'widgets', name: 'a' };
    const objects = [
      { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata, rules },
      { apiVersion: 'v1', kind: 'Secret', metadata, type: 'kubernetes.io/tls', data: {} },
    ];
    const view = new View(await readFiles(bundle(objects)));
    expect(view.find(Kinds.Role, 'widgets', 'a').rules).toMatchObject(rules);
    expect(view.get(Kinds.Secret, 'widgets', 'a').state).toBe('not-collected');
  });
});

test('an Insights archive gives the failing pod, and gaps for what it masks', async () => {
  const { kind: _, apiVersion: __, ...pod } = ofKind('Pod').find(({ metadata }) => metadata.namespace === 'widgets');
  const stamped = (name, namespace) => ({ name, namespace, uid: name, creationTimestamp: '2020-01-01T00:00:00Z' });
  const clientConfig = { service: { namespace: 'widgets', name: 'widget-operator' }, caBundle: btoa('x'.repeat(900)) };
  const conditions = [{ type: 'Ready', status: 'True', lastHeartbeatTime: capture.at.toISOString() }];
  const snapshot = await readFiles({
    'config/node/a.json': { metadata: stamped('a'), status: { conditions } },
    'config/clusteroperator/dns.json': {
      metadata: stamped('dns'),
      status: { conditions: [{ type: 'Available', status: 'True' }] },
    },
    'config/validatingwebhookconfigurations/w.json': {
      metadata: stamped('w'),
      webhooks: [{ name: 'w.example.com', clientConfig }],
    },
    'config/subscriptions/cache.json': {
      apiVersion: 'operators.coreos.com/v1alpha1',
      kind: 'Subscription',
      metadata: stamped('cache', 'shop'),
      spec: { name: 'cache', source: 'community', sourceNamespace: 'olm' },
    },
    'config/installplans.json': { items: [{ ns: 'shop', name: 'install-', count: 1 }], stats: { TOTAL_COUNT: 1 } },
    [`config/pod/widgets/${pod.metadata.name}.json`]: pod,
    [`config/pod/widgets/logs/${pod.metadata.name}/manager_previous.log`]: capture.logs[0].text,
  });
  const report = reportOn(snapshot);
  expect(rootsIn(report)).toEqual(CRASH);
  expect(report.findings[0].summary).toContain(LAST_WORDS);
  expect(report.operators).toMatchObject([
    { title: 'dns' },
    { id: 'shop/cache', signals: { olm: { status: 'unknown' }, workload: { status: 'unknown' } } },
    {
      id: 'widgets/widget-operator',
      signals: { certificates: { status: 'unknown', summary: expect.stringContaining('masked') } },
    },
  ]);
  expect(snapshot.problems.map(({ what }) => what)).toEqual(['caBundles', 'the status of Subscriptions']);
  expect(report.gaps).toContainEqual({ what: 'caBundles', why: 'Masked by the collector.', state: 'not-collected' });
  expect(new View(snapshot).list(Kinds.InstallPlan, 'shop').unread).toBeDefined();
  expect(reportOn(await readOne(writeSnapshot(snapshot)))).toEqual(report);
});

test.each([
  ['***HIDDEN***', []],
  [btoa('x'.repeat(64)), []],
  [btoa('not a certificate'), ['certificate/ca-bundle-invalid w']],
])('a caBundle of %s', async (caBundle, roots) => {
  const webhooks = [{ name: 'w.example.com', clientConfig: { service: { namespace: 'a', name: 'b' }, caBundle } }];
  const metadata = { name: 'w', uid: 'w', creationTimestamp: '2020-01-01T00:00:00Z' };
  const object = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata,
    webhooks,
  };
  expect(rootsIn(reportOn({ ...(await readOne(object)), asOf: '2020-02-01T00:00:00Z' }))).toEqual(roots);
});

test("troubleshoot.sh's unquoted mask costs no object, wherever it stands", async () => {
  const spec = [
    'ip: ***HIDDEN***',
    'to: ***HIDDEN***:10000',
    '***HIDDEN***: a',
    'all: [***HIDDEN***,***HIDDEN***]',
    'each:',
    '- ***HIDDEN***',
  ];
  const snapshot = await readFiles({
    'a.yaml': `apiVersion: v1\nkind: Service\nmetadata: {name: a, namespace: n}\nspec:\n  ${spec.join('\n  ')}\n`,
    'b.json': '{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "b"}, "spec": {"port": ***HIDDEN***}}',
  });
  expect([snapshot.problems, new View(snapshot).known(Kinds.Service).length]).toEqual([[], 2]);
});

describe('pods without their workloads', () => {
  test('give the cards and the root cause that the workloads would give', async () => {
    const [whole, onlyPods] = await Promise.all(
      [capture.objects, ofKind('Pod')].map((items) => readOne(listOf(items))),
    );
    const idsIn = ({ operators, findings }) => [...operators, findings[0]].map(({ id }) => id);
    const report = reportOn({ ...onlyPods, asOf: whole.asOf });
    expect(rootsIn(report)).toEqual(CRASH);
    expect(idsIn(report)).toEqual(idsIn(reportOn(whole)));
  });

  test('give no card where the workload is known to be gone', async () => {
    const objects = capture.objects.filter(
      ({ kind, metadata }) => kind !== 'Deployment' || metadata.namespace !== 'widgets',
    );
    const files = byHand({ ...capture, objects });
    expect(reportOn(await readFiles(files)).operators.map(({ id }) => id)).toEqual(['gadgets/gadget-operator']);
  });
});

test('tables and descriptions are named in one gap', async () => {
  const { problems } = await readFiles({
    'all.json': listOf(capture.objects),
    'pods.txt': '$ kubectl get pods -A\nNAMESPACE   NAME   READY   STATUS\na           b      1/1     Running\n',
    'deployments.yaml': 'NAME   READY   UP-TO-DATE\nb      1/1     1\n',
    described: 'Name:         b\nNamespace:    a\nLabels:       <none>\n',
  });
  expect(problems).toEqual([
    { what: 'deployments.yaml, described and pods.txt', why: expect.stringContaining('-o yaml') },
  ]);
});

test('an archive that is cut short says so, in a snapshot too, and is not healthy', async () => {
  const archive = tar.pack();
  archive.entry({ name: 'a.json' }, JSON.stringify(listOf(new Fixture().objects)));
  archive.entry({ name: 'b.bin' }, Buffer.alloc(100_000, 'a'));
  archive.finalize();
  const whole = await buffer(archive);
  expect(reportOn(await readOne(whole, 'dump.tar')).incomplete).toBeUndefined();
  for (const cut of [whole.subarray(0, -50_000), gzipSync(whole, { level: 0 }).subarray(0, -50_000)]) {
    const snapshot = await readOne(cut, 'dump');
    const report = reportOn(snapshot);
    expect(verdictLine(report)).toMatch(/^UNKNOWN: .*incomplete, dump: it is cut short/);
    expect(reportOn(await readOne(writeSnapshot(snapshot))).incomplete).toBe(report.incomplete);
  }
});
