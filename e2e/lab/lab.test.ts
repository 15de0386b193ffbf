import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { manifest } from './api';
import { findBinaries } from './binaries';
import { AggregatedApi, crashLoop, type Lab, type Operator, startLab, unschedulable, until, Workload } from './index';
import { NODE } from './kubelet';

let lab: Lab;
let operator: Operator;

beforeAll(async () => {
  lab = await startLab({ seed: 7 });
  operator = await lab.operator({ name: 'widget-operator', webhook: true });
});

afterAll(async () => {
  await lab.stop();
  expect(existsSync(lab.plane.workspace.folder)).toBe(false);
});

const kubectl = (args) => lab.shell(`kubectl -n ${operator.namespace} ${args}`);

test('a seed changes names, once', () => {
  expect(operator.name).toMatch(/^[a-z]{2}-widget-operator$/);
  expect(lab.name(operator.name)).toBe(operator.name);
});

test('the API server calls the webhook over real TLS, and judges what it serves', async () => {
  const { webhook } = operator;
  await webhook.serve(await webhook.issue({ dns: ['elsewhere'] }));
  expect(await until('a refusal', () => operator.admission())).toContain('x509: certificate is valid for elsewhere');
  await webhook.serve(undefined);
  await until('a closed port', async () => (await operator.admission()).includes('connection refused'));
  await operator.replacePods();
  await until('admission', async () => !(await operator.admission()));
});

test('pods take the state that they are given, and can be repaired', async () => {
  await operator.setState(crashLoop(['panic: boom']));
  expect(await kubectl('get pods')).toContain('CrashLoopBackOff');
  expect(await kubectl(`logs ${operator.pods[0].name} --previous`)).toBe('panic: boom\n');
  await operator.setState(unschedulable());
  expect(await kubectl('get pods')).toContain('Pending');
  await operator.repair();
  await until('a new leader', async () => (await kubectl('get leases')).includes(operator.pods[0].name));
  expect(await kubectl(`logs ${operator.pods[0].name} --tail=1`)).toContain('successfully acquired lease');
});

test('a restart is written in the order in which a kubelet writes it', async () => {
  const worker = await lab.workload({ name: 'worker' });
  const seen = [];
  lab.api
    .watch('v1/Pod', `app.kubernetes.io/name=${worker.name}`, (_, { status }) => {
      const [{ state, lastState, restartCount }] = status.containerStatuses;
      seen.push(`${Object.keys(state)} ${restartCount} after ${lastState.terminated?.exitCode}`);
    })
    .catch(() => {});
  await until('the watch', () => seen.length > 0);
  await worker.setState({ restarts: 1, lastExit: { reason: 'Error', exitCode: 1 } });
  await worker.setState({ ...crashLoop([], 2), restarts: 1 });
  worker.pods[0].crashAgain();
  await until('the third exit', () => seen.at(-1).startsWith('waiting 2'));
  expect(seen).toEqual([
    'running 0 after undefined',
    'terminated 0 after undefined',
    'running 1 after 1',
    'terminated 1 after 1',
    'waiting 1 after 2',
    'running 2 after 2',
    'terminated 2 after 2',
    'waiting 2 after 2',
  ]);
});

test('a watch begins with what is there, though its kind was not the last to be written', async () => {
  await lab.apply(manifest('v1/ConfigMap', 'default', 'written-after-the-node'));
  const first = await new Promise((resolve, reject) => {
    lab.api.watch('v1/Node', '', (_, node) => resolve(node.metadata.name)).then(resolve, reject);
  });
  expect(first).toBe(NODE.name);
});

test('a restricted user is refused, and audited', async () => {
  const kubeconfig = await lab.kubeconfigFor('guest', [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }]);
  await expect(kubectl(`--kubeconfig ${kubeconfig} get secrets`)).rejects.toThrow('forbidden');
  expect(lab.plane.audit().at(-1)).toMatchObject({ verb: 'list', objectRef: { resource: 'secrets' } });
});

test('an aggregated API that is slow to answer becomes available', async () => {
  class SlowApi extends AggregatedApi {
    handlerFor(pod) {
      return (request, response) => void setTimeout(() => super.handlerFor(pod)(request, response), 800);
    }
  }
  const api = await new SlowApi(new Workload(lab, { name: 'slow' }), 'slow.example.com/v1').deploy();
  expect(await api.answers()).toBe(true);
});

test('says what to install when it cannot', async () => {
  await expect(findBinaries({ HOME: lab.plane.workspace.folder })).rejects.toThrow(
    /needs etcd, .*\n.*micromamba create/,
  );
});
