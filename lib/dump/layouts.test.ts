import { expect, test } from 'vitest';
import { readFiles, readOne } from '@/e2e/dump/files';
import { LAYOUTS, listOf, toYaml } from '@/e2e/dump/layouts';
import { LAST_WORDS, reportOn, rootsIn, sampleCluster } from '@/e2e/dump/sample';
import { Kinds } from '@/lib/snapshot/kinds';
import { View } from '@/lib/snapshot/view';
import { placeOf } from './layouts';

const { fixture, capture } = sampleCluster();
const ofKind = (kind, namespace) =>
  capture.objects.filter((object) => object.kind === kind && object.metadata.namespace === namespace);

function expectTheCrash(snapshot) {
  const report = reportOn(snapshot);
  expect(snapshot.problems).toEqual([]);
  expect(report.operators.map(({ id }) => id).sort()).toEqual(['gadgets/gadget-operator', 'widgets/widget-operator']);
  expect(rootsIn(report)).toEqual(['workload/crash-loop widget-operator']);
  expect(JSON.stringify(report.findings)).toContain(LAST_WORDS);
}

test.each(Object.keys(LAYOUTS))('%s gives the cause, from its logs, at any depth', async (layout) => {
  const files = Object.entries(LAYOUTS[layout](capture)).map(([path, content]) => [`ticket/4711/${path}`, content]);
  expectTheCrash(await readFiles(Object.fromEntries(files)));
});

/** The pieces of `kubectl cluster-info dump`, whose items have no kind. */
function clusterInfo(print) {
  return ['widgets', 'gadgets'].flatMap((namespace) => [
    ...['Service', 'Deployment', 'Pod'].map((kind) => {
      const items = ofKind(kind, namespace).map(({ kind: _, apiVersion: __, ...rest }) => rest);
      return [`${namespace}/${kind.toLowerCase()}s.txt`, print(listOf(items, kind))];
    }),
    ...capture.logs
      .filter((log) => log.namespace === namespace && !log.previous)
      .map(({ pod, container, text }) => {
        const mark = (word) => `==== ${word} logs for container ${container} of pod ${namespace}/${pod} ====\n`;
        return [
          `${namespace}/${pod}/logs.txt`,
          `${mark('START')}{"unclosed": [\n${text.replace(/^\S+ |\n/g, '')}${mark('END')}`,
        ];
      }),
  ]);
}

test.each([
  ['JSON', (list) => `${JSON.stringify(list, undefined, 4)}\n`],
  ['YAML', toYaml],
])('cluster-info dump in %s, as a folder and as one stream', async (_, print) => {
  const pieces = clusterInfo(print);
  expectTheCrash(await readFiles(Object.fromEntries(pieces)));
  expectTheCrash(await readOne(pieces.map(([, text]) => text).join('')));
});

test.each([
  ['/namespaces/a/apps/deployments.yaml', { layout: 'inspect', isWhole: true, type: { kind: 'Deployment' } }],
  ['/namespaces/a/operators.coreos.com/subscriptions.yaml', { layout: 'inspect', type: { kind: 'Subscription' } }],
  ['/namespaces/a/messaging.knative.dev/subscriptions.yaml', { layout: 'inspect', type: undefined }],
  ['/namespaces/a/deployments.apps/pods.yaml', { layout: 'scylla', type: { kind: 'Deployment' } }],
  ['/namespaces/a/events.events.k8s.io/x.1.yaml', { layout: 'scylla', type: { kind: 'Event' } }],
  ['/cluster-resources/network-policy/a.json', { layout: 'troubleshoot', type: { kind: 'NetworkPolicy' } }],
])('%s is placed', (path, place) => {
  expect(placeOf(path)).toMatchObject({ namespace: 'a', ...place });
});

test('events of the events.k8s.io API are read as events', async () => {
  const event = {
    apiVersion: 'events.k8s.io/v1',
    kind: 'Event',
    metadata: { namespace: 'widgets', name: 'e' },
    type: 'Warning',
    regarding: { kind: 'Pod', namespace: 'widgets', name: fixture.pod.metadata.name },
    note: 'it hurts',
  };
  const view = new View(await readOne(event));
  expect(view.eventsAbout(event.regarding).map(({ message }) => message)).toEqual(['it hurts']);
});

test("an old bundle's YAML twin, and a pod's second file, add nothing", async () => {
  const [pod] = ofKind('Pod', 'widgets');
  const stale = { ...pod, metadata: { ...pod.metadata, resourceVersion: '1' }, status: {} };
  const fresh = { ...pod, metadata: { ...pod.metadata, resourceVersion: '2' } };
  const view = new View(await readFiles({ 'a.json': [stale], 'b.yaml': toYaml([fresh]), 'c.json': stale }));
  expect(view.known(Kinds.Pod).map(({ metadata }) => metadata.resourceVersion)).toEqual(['2']);
});
