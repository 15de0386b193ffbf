import pLimit from 'p-limit';
import { ago, type Lab, type Manifest, manifest, type Operator, until, zap } from '@/e2e/lab';
import { INERT, NODE } from '@/e2e/lab/kubelet';
import { HOUR, SECOND } from '@/lib/text/time';

const TENANTS = 200;
const NODES = 10;
const LOG_LINES = 1000;

export const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);
const each = (indexes: number[], work: (index: number) => Promise<unknown>, atOnce = 32) =>
  pLimit(atOnce).map(indexes, work);

/** About 50 KB, nested and described as a schema with a pod template is. */
const SCHEMA = Object.fromEntries(
  range(0, 20).map((part) => {
    const fields = range(0, 12).map((field) => [
      `field${field}`,
      {
        type: 'string',
        description: `Field ${field} of part ${part} holds a "setting". ${'It is described at some length. '.repeat(4)}`,
      },
    ]);
    return [`part${part}`, { type: 'object', properties: Object.fromEntries(fields) }];
  }),
);

function templateOf(app: string): Manifest {
  const probe = { httpGet: { path: '/healthz', port: 8080 } };
  const container = {
    name: 'app',
    image: `registry.example/${app}:1.0.0`,
    env: range(0, 12).map((index) => ({ name: `SETTING_${index}`, value: `value-of-setting-${index}` })),
    ports: [{ containerPort: 8080 }],
    resources: { requests: { cpu: '50m', memory: '64Mi' }, limits: { memory: '128Mi' } },
    livenessProbe: probe,
    readinessProbe: probe,
  };
  return { metadata: { labels: { app, [INERT]: '' } }, spec: { containers: [container] } };
}

function runningStatus(image: string): Manifest {
  const since = ago(HOUR);
  const types = ['PodScheduled', 'Initialized', 'ContainersReady', 'Ready'];
  return {
    phase: 'Running',
    startTime: since,
    conditions: types.map((type) => ({ type, status: 'True', lastTransitionTime: since })),
    containerStatuses: [
      { name: 'app', image, imageID: '', ready: true, restartCount: 0, state: { running: { startedAt: since } } },
    ],
  };
}

/** Fills a lab with healthy operators, and with applications that have nothing to do with them. */
export class Population {
  readonly operators: Operator[] = [];
  readonly resources: Manifest[] = [];
  readonly deployments: Manifest[] = [];
  private pods = 0;
  private changes = 0;

  constructor(private readonly lab: Lab) {}

  /** Every second one has a webhook. Each has a lock, a full log, and this many kinds and resources. */
  async growOperators(total: number, { kinds, resources }: { kinds: number; resources: number }): Promise<void> {
    const { lab } = this;
    await each(range(0, NODES), (index) => lab.kubelet.addNode(`operators-${index}`));
    const add = async (index: number) => {
      const operator = await lab.operator({
        name: `product${index}-operator`,
        webhook: index % 2 === 0 || undefined,
        crd: { properties: SCHEMA },
        podSpec: { nodeName: `operators-${index % NODES}` },
      });
      const { group } = operator.crd;
      const more = range(1, kinds).map((number) => `Gadget${number}`);
      await Promise.all(more.map((kind) => lab.crd({ group, kind, properties: SCHEMA })));
      const { role } = operator.rbac.cluster;
      const plurals = more.flatMap((kind) => [`${kind.toLowerCase()}s`, `${kind.toLowerCase()}s/status`]);
      await lab.api.patch(role, {
        rules: role.rules.map((rule) => ({ ...rule, resources: [...rule.resources, ...plurals] })),
      });
      for (const line of range(0, LOG_LINES)) {
        const fields = { controller: 'widget', namespace: operator.namespace, name: `item-${line % resources}` };
        const error =
          'Operation cannot be fulfilled on widgets: the object has been modified; please apply your changes to the latest version and try again';
        operator.log(
          line % 50 ? zap('info', 'Reconciled', fields) : zap('error', 'Reconciler error', { ...fields, error }),
          { ago: line * SECOND },
        );
      }
      await each(
        range(0, resources),
        async (number) => {
          const kind = ['Widget', ...more][number % kinds];
          const { apiVersion, metadata } = await until('a webhook that is busy with the others', () =>
            operator.resource(`item-${number}`, { kind, spec: { size: 3, version: '1.2.3' } }),
          );
          this.resources.push({ apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } });
        },
        8,
      );
      this.operators.push(operator);
    };
    await each(range(this.operators.length, total), add, 4);
  }

  /** Paused, so that the controller manager leaves their pods to us. */
  async growDeployments(total: number): Promise<void> {
    await each(range(0, TENANTS), (index) => this.lab.namespace(`tenant-${index}`));
    await each(range(this.deployments.length, total), async (index) => {
      const app = `app-${index}`;
      const spec = { paused: true, replicas: 10, selector: { matchLabels: { app } }, template: templateOf(app) };
      const deployment = manifest('apps/v1/Deployment', `tenant-${index % TENANTS}`, app);
      await this.lab.apply({ ...deployment, spec });
      this.deployments.push(deployment);
    });
  }

  async growPods(total: number): Promise<void> {
    await each(range(this.pods, total), async (index) => {
      const { namespace, name } = this.deployments[index % this.deployments.length].metadata;
      const { metadata, spec } = templateOf(name);
      const pod = manifest('v1/Pod', namespace, `${name}-5d4f8c7b9-${index}`, {
        metadata,
        spec: { ...spec, nodeName: NODE.name },
      });
      await this.lab.api.request('POST', `/api/v1/namespaces/${namespace}/pods`, pod);
      await this.lab.api.setStatus(pod, runningStatus(spec.containers[0].image), 'kubelet');
    });
    this.pods = total;
  }

  /**
   * One change to something that opvitals watches: mostly a custom resource, and one time in ten a Deployment. They are
   * routine, unless `withConditions` has one in ten rewrite a condition, which sets off an evaluation.
   */
  change({ withConditions = false } = {}): Promise<unknown> {
    const { api } = this.lab;
    const number = this.changes++;
    const pick = (all: Manifest[]) => all[(number * 7919) % all.length];
    if (number % 10 === 0) return api.patch(pick(this.deployments), { metadata: { labels: { touched: `${number}` } } });
    const conditions = [{ type: 'Ready', status: 'True', reason: 'Synced', message: `Sync ${number} is done.` }];
    return api.setStatus(
      pick(this.resources),
      withConditions && number % 10 === 5 ? { conditions } : { lastSync: number },
    );
  }
}
