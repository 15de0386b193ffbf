import pLimit from 'p-limit';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { AggregatedApi, manifest, oomKilled, startLab, until, Workload } from '@/e2e/lab';
import { cleanUp } from '@/e2e/product/run';
import { ClusterReader } from '@/lib/cluster/reader';
import { History } from '@/lib/history';
import { LiveMonitor } from '@/lib/monitor/live';
import { connect } from '@/lib/monitor/session';
import { settingsFrom, targetsOf } from '@/lib/monitor/source';
import flapping from '@/lib/rules/lease/flapping';
import { Kinds } from '@/lib/snapshot/kinds';
import { DAY, SECOND, toMs } from '@/lib/text/time';
import { start, verdictsOf } from './server';

let lab;
let shop;

beforeAll(async () => {
  lab = await startLab();
  [shop] = await Promise.all([
    // So that a resource is made together with its status, and is never untouched.
    lab.operator({ name: 'shop-operator', crd: { statusSubresource: false } }),
    lab.operator({ name: 'billing-operator', state: oomKilled(), lock: [] }),
  ]);
});

afterAll(async () => {
  await cleanUp();
  await lab?.stop();
});

const shopIn = ({ operators }) => operators.find(({ id }) => id === shop.id);

test('a CRD is deleted under its watch, and comes back', async () => {
  await shop.resource('storefront');
  const dashboard = await start(lab);
  await lab.api.delete(await lab.crd(shop.crd));
  await dashboard.sees('the kind to go', (report) => shopIn(report).crdKinds.length === 0);
  await lab.crd(shop.crd);
  await Promise.all([shop.resource('one'), shop.resource('two')]);
  await dashboard.sees('its new resources', (report) => shopIn(report).resources?.total === 2);
  expect(await dashboard.expectRecovered()).toEqual([]);
});

test('an aggregated API that hangs is the only thing blamed', async () => {
  const server = new Workload(lab, { name: 'metrics-server' });
  const api = await new AggregatedApi(server, 'metrics.k8s.io/v1beta1').deploy();
  await until('the API', () => api.answers());
  const dashboard = await start(lab);
  server.inbound = () => 'drop';
  await server.replacePods();
  const report = await dashboard.sees('the outage', ({ findings }) =>
    findings.some(({ code }) => code === 'apiservice/unavailable'),
  );
  expect([report.stale, shopIn(report).status]).toEqual([false, 'healthy']);
  server.inbound = undefined;
  await until('the API', () => api.answers());
  expect((await dashboard.expectRecovered()).filter((id) => !id.includes('metrics'))).toEqual([]);
});

test('watches that were never started have not gone silent', async () => {
  const connection = await connect(targetsOf({ kubeconfig: lab.kubeconfig })[0]);
  const reader = new ClusterReader({ ...connection, onObject() {}, isRoutine: () => false, onChange() {} });
  try {
    reader.request([{ type: 'objects', kind: Kinds.Lease, namespace: shop.namespace }]);
    await until('the list', () => !reader.isPending());
    const listed = toMs(reader.snapshot().collections[0].items[0].spec.renewTime);
    await until('later renewals', async () => {
      const [lease] = await lab.api.list('coordination.k8s.io/v1/Lease', shop.namespace);
      return toMs(lease.spec.renewTime) > listed + 5 * SECOND;
    });
    await reader.checkConnection();
    expect(reader.lost).toBeUndefined();
  } finally {
    reader.stop();
  }
});

test('a routine update is stored and sets off no evaluation, and any other change does', async () => {
  const namespace = await lab.namespace('routine');
  const map = (name, state) => manifest('v1/ConfigMap', namespace, name, { metadata: { labels: { state } } });
  await lab.apply(map('one', 'first'));
  const connection = await connect(targetsOf({ kubeconfig: lab.kubeconfig })[0]);
  const onChange = vi.fn();
  const isRoutine = (_, after) => after.metadata.labels.state === 'routine';
  const reader = new ClusterReader({ ...connection, onObject() {}, isRoutine, onChange });
  // The heartbeat tells of a change too.
  vi.spyOn(reader, 'scheduleHeartbeat').mockImplementation(() => {});
  const changesAfter = async (object) => {
    const { name, labels } = object.metadata;
    onChange.mockClear();
    await lab.apply(object);
    await until('the update', () =>
      reader
        .snapshot()
        .collections[0].items.some(({ metadata }) => metadata.name === name && metadata.labels.state === labels.state),
    );
    return onChange.mock.calls.length;
  };
  try {
    reader.request([{ type: 'objects', kind: Kinds.ConfigMapHeader, namespace, selector: 'state' }]);
    reader.follow();
    await until('the list', () => !reader.isPending());
    expect(await changesAfter(map('one', 'routine'))).toBe(0);
    expect(await changesAfter(map('one', 'broken'))).toBe(1);
    expect(await changesAfter(map('two', 'routine'))).toBe(1);
  } finally {
    reader.stop();
  }
});

test('a check that throws makes its signal unknown, and costs nothing else', async () => {
  const [target] = targetsOf({ kubeconfig: lab.kubeconfig });
  const history = await History.open({ retentionMs: DAY, maxBytes: 2 ** 24 });
  const monitor = new LiveMonitor(await connect(target), settingsFrom({ graceMs: 0 }), history);
  const report = (passes) => until('the report', () => passes(monitor.diagnosis.report) && monitor.diagnosis.report);
  try {
    const before = await report(({ loading }) => !loading);
    const check = vi.spyOn(flapping, 'check').mockImplementation(() => {
      throw new Error('planted');
    });
    const during = await report((now) => shopIn(now).signals.lease.status === 'unknown');
    expect(shopIn(during).signals.lease.summary).toContain('planted');
    expect(verdictsOf(during).findings).toEqual(verdictsOf(before).findings);
    check.mockRestore();
    expect(verdictsOf(await report((now) => shopIn(now).status === 'healthy'))).toEqual(verdictsOf(before));
  } finally {
    monitor.stop();
  }
});

test('a kind with more objects than its cap is read up to it, called incomplete, and still watched', async () => {
  const namespace = await lab.namespace('crowd');
  const map = (index, data = {}) => manifest('v1/ConfigMap', namespace, `map-${1000 + index}`, { data });
  await pLimit(16).map([...Array(1100).keys()], (index) => lab.apply(map(index)));
  const connection = await connect(targetsOf({ kubeconfig: lab.kubeconfig })[0]);
  const reader = new ClusterReader({ ...connection, onObject() {}, isRoutine: () => false, onChange() {} });
  try {
    reader.request([{ type: 'objects', kind: { ...Kinds.ConfigMap, cap: 500 }, namespace }]);
    reader.follow();
    await until('the list', () => !reader.isPending());
    const read = () => reader.snapshot().collections[0];
    expect([read().items.length, read().state, read().detail]).toEqual([
      500,
      'not-collected',
      'only the first 500 are read',
    ]);
    await lab.api.delete(map(0));
    await until('the deletion', () => read().items.length === 499);
  } finally {
    reader.stop();
  }
});
