import { describe, expect, test } from 'vitest';
import { readFiles } from '@/e2e/dump/files';
import { listOf, mustGather, scyllaMustGather, supportBundle, toYaml } from '@/e2e/dump/layouts';
import { reportOn, rootsIn, sampleCluster } from '@/e2e/dump/sample';
import { Kinds } from '@/lib/snapshot/kinds';
import { labelSelector } from '@/lib/snapshot/selectors';
import { View } from '@/lib/snapshot/view';

const object = (kind, namespace, name, rest) => ({ kind, metadata: { namespace, name }, ...rest });
const service = (namespace, name = 'a') => object('Service', namespace, name);

/** What the dump says of an object that is not in it. */
async function missing(files, kind, namespace) {
  return new View(await readFiles(files)).get(kind, namespace, 'missing').state;
}

describe('an object is absent only where its kind was wholly collected', () => {
  const lease = (namespace) => object('Lease', namespace, 'a');
  const everywhere = { 'leases.yaml': listOf([lease('a'), lease('b')]) };

  test.each([
    ['beside a List of its namespace', 'absent', { 'x.yaml': listOf([service('n')]) }],
    ['beside a List of another namespace', 'not-collected', { 'x.yaml': listOf([service('other')]) }],
    ['beside one object', 'not-collected', { 'x.yaml': service('n') }],
    [
      'beside the first page of a List',
      'not-collected',
      { 'x.yaml': { items: [service('n')], metadata: { continue: 'c' } } },
    ],
    ['beside a List of all namespaces', 'absent', { 'x.yaml': listOf([service('default'), service('b')]) }],
    [
      "beside a List that lacks the cluster's own Service",
      'not-collected',
      { 'x.yaml': listOf([service('a'), service('b')]) },
    ],
    [
      'in an empty List, next to one of its namespace',
      'absent',
      { 'svc.yaml': listOf([]), 'x.yaml': listOf([lease('n')]) },
    ],
    [
      'in an empty List, next to one of another',
      'not-collected',
      { 'svc.yaml': listOf([]), 'x.yaml': listOf([lease('a')]) },
    ],
    [
      'in a short List, next to one of all namespaces',
      'absent',
      { 'services.yaml': listOf([service('default')]), ...everywhere },
    ],
    ['where its kind was never asked for', 'not-collected', everywhere],
  ])('a Service %s is %s', async (_, state, files) => {
    expect(await missing(files, Kinds.Service, 'n')).toBe(state);
  });

  test('a Secret never is', async () => {
    expect(await missing({ 'secrets.yaml': listOf([object('Secret', 'n', 'a')]) }, Kinds.Secret, 'n')).toBe(
      'not-collected',
    );
  });

  test('a Secret whose certificate was blanked was not collected', async () => {
    const blanked = object('Secret', 'n', 'missing', { data: { 'cert.pem': btoa('1234 bytes long') } });
    expect(await missing({ 'x.yaml': blanked }, Kinds.Secret, 'n')).toBe('not-collected');
  });

  test('pods that were picked by label cover the workloads that they add up to, and no others', async () => {
    const deployment = (app) =>
      object('Deployment', 'n', app, { spec: { selector: { matchLabels: { app } } }, status: { replicas: 1 } });
    const pod = { kind: 'Pod', metadata: { namespace: 'n', name: 'a-1', labels: { app: 'a' } } };
    const view = new View(
      await readFiles({ 'd.yaml': listOf(['a', 'b'].map(deployment)), 'pods.yaml': listOf([pod]) }),
    );
    const unread = (app) => view.list(Kinds.Pod, 'n', labelSelector({ app })).unread?.state;
    expect([unread('a'), unread('b')]).toEqual([undefined, 'not-collected']);
  });
});

describe.each([mustGather, scyllaMustGather, supportBundle].map((layout) => [layout.name, layout]))(
  'in a %s',
  (_, layout) => {
    const { fixture, capture } = sampleCluster();

    test('a Service that was deleted is missing', async () => {
      const objects = capture.objects.filter(({ kind }) => kind !== 'Service');
      expect(await missing(layout({ ...capture, objects }), Kinds.Service, 'widgets')).toBe('absent');
      expect(await missing(layout({ ...capture, objects }), Kinds.Service, 'elsewhere')).toBe('not-collected');
    });

    test('a Service whose file is damaged is not: the file is named, and the rest counts', async () => {
      const files = layout(capture);
      const path = Object.keys(files).find((each) => /widgets\/.*services|services\/widgets/.test(each));
      const snapshot = await readFiles({ ...files, [path]: 'apiVersion: v1\nmetadata: {name: [\n' });
      const report = reportOn(snapshot);
      expect(new View(snapshot).get(Kinds.Service, 'widgets', fixture.service.metadata.name).state).toBe(
        'not-collected',
      );
      expect(report.gaps).toContainEqual(
        expect.objectContaining({ what: path, why: expect.stringMatching(/cannot be parsed/) }),
      );
      expect(rootsIn(report)).toEqual(['workload/crash-loop widget-operator']);
    });
  },
);

describe('a List that is not whole keeps its good items and proves nothing absent', () => {
  const list = listOf(['a', 'b', 'c'].map((name) => ({ ...service('n', name), spec: { type: 'ClusterIP' } })));
  const [yaml, json] = [toYaml(list), JSON.stringify(list, undefined, 2)];

  test.each([
    ['YAML cut short', yaml.slice(0, yaml.lastIndexOf('  spec:')), 'a,b', /cut short/],
    ['JSON cut short', json.slice(0, json.lastIndexOf('"spec"')), 'a,b', /cut short/],
    ['one bad item', yaml.replace('name: b', 'name: "b'), 'a,c', /starts on line 9 cannot be parsed/],
    ['an error from kubectl', `${yaml}Error from server (Forbidden): no\n`, 'a,b,c', /kubectl said/],
  ])('%s', async (_, text, names, why) => {
    const snapshot = await readFiles({ 'x.yaml': text });
    const { items, unread } = new View(snapshot).list(Kinds.Service, 'n');
    expect([items.map(({ metadata }) => metadata.name).join(), unread?.state]).toEqual([names, 'not-collected']);
    expect(snapshot.problems).toEqual([{ what: 'x.yaml', why: expect.stringMatching(why) }]);
  });
});

test("a bundle's own list of what it failed to collect is a gap", async () => {
  const { problems } = await readFiles({
    'cluster-resources/pods/n.json': listOf([object('Pod', 'n', 'a')]),
    'cluster-resources/leases-errors.json': { n: 'leases is forbidden' },
    'cluster-resources/events-errors.json': 'null',
  });
  expect(problems).toEqual([
    { what: 'cluster-resources/leases-errors.json', why: expect.stringContaining('leases is forbidden') },
  ]);
});
