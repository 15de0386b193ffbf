import { type Manifest, manifest, pluralOf } from './api';
import type { CrdOptions } from './crds';
import { Election, type LockOptions } from './election';
import type { Lab } from './lab';
import { render, zap } from './log-formats';
import { Webhook, type WebhookOptions } from './webhook';
import { Workload, type WorkloadOptions } from './workload';

const RBAC = 'rbac.authorization.k8s.io';
const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

export interface OperatorOptions extends WorkloadOptions {
  /** By default a kind `Widget` in the group `<name>.example.com`. */
  crd?: Partial<CrdOptions>;
  /** A renewed Lease by default. A list gives several locks, and an empty one none. */
  lock?: LockOptions | LockOptions[];
  /** A validating webhook for its own resources, served by its own pods. None by default. */
  webhook?: WebhookOptions | true;
  /** More rules for its ClusterRole. */
  rules?: Manifest[];
}

/** Gives a workload's ServiceAccount a role of the same name: in one namespace, or else in all. */
export async function grant(workload: Workload, rules: Manifest[], namespace?: string) {
  const { lab, name } = workload;
  const kind = namespace ? 'Role' : 'ClusterRole';
  const role = manifest(`${RBAC}/v1/${kind}`, namespace, name, { rules });
  const binding = manifest(`${RBAC}/v1/${kind}Binding`, namespace, name, {
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ kind: 'ServiceAccount', namespace: workload.namespace, name }],
  });
  await Promise.all([lab.apply(role), lab.apply(binding)]);
  return { role, binding };
}

/** A healthy operator, until a scenario says otherwise. */
export class Operator extends Workload {
  readonly crd: CrdOptions;
  readonly locks: Election[];
  /** Its rights over its own resources, and over its locks. */
  rbac!: Record<'cluster' | 'election', { role: Manifest; binding: Manifest }>;
  private readonly ownWebhook?: Webhook;

  constructor(
    lab: Lab,
    private readonly options: OperatorOptions,
  ) {
    super(lab, options);
    const { webhook, lock = {} } = options;
    this.crd = { group: `${options.name}.example.com`, kind: 'Widget', ...options.crd };
    this.onStart.push((pod) =>
      pod.log(render(zap('info', 'starting manager'), pod.startedAt), { ago: Date.now() - pod.startedAt + 1 }),
    );
    this.locks = [lock].flat().map((one) => new Election(this, one));
    this.ownWebhook = webhook && new Webhook(this, this.crd.group, webhook === true ? {} : webhook);
  }

  get lock(): Election {
    if (!this.locks[0]) throw new Error(`${this.id} was staged with no lock.`);
    return this.locks[0];
  }

  get webhook(): Webhook {
    if (!this.ownWebhook) throw new Error(`${this.id} was staged with no webhook.`);
    return this.ownWebhook;
  }

  override async deploy(): Promise<this> {
    const { lab, crd, namespace } = this;
    await lab.namespace(namespace);
    const plural = pluralOf(crd.kind);
    const own = { apiGroups: [crd.group], resources: [plural, `${plural}/status`], verbs: VERBS };
    const locks = [
      { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: VERBS },
      { apiGroups: [''], resources: ['configmaps', 'endpoints', 'events'], verbs: VERBS },
    ];
    const [cluster, election] = await Promise.all([
      grant(this, [own, ...(this.options.rules ?? [])]),
      grant(this, locks, this.locks[0]?.ref.namespace ?? namespace),
      lab.crd(crd),
      this.ownWebhook?.prepare(),
    ]);
    this.rbac = { cluster, election };
    await super.deploy();
    await Promise.all([...this.locks.map((lock) => lock.begin()), this.ownWebhook?.register()]);
    return this;
  }

  /** One of its custom resources, not yet created. It is in the operator's namespace unless `metadata` says otherwise. */
  manifest(name: string, fields: Manifest = {}): Manifest {
    const { group, kind, scope, versions = ['v1'] } = this.crd;
    const namespace = scope === 'Cluster' ? undefined : this.namespace;
    return manifest(`${group}/${versions[0]}/${kind}`, namespace, name, { spec: {}, ...fields });
  }

  /** Creates a custom resource that it has reconciled. With `status: undefined`, one that it never touched. */
  resource(name: string, fields: Manifest = {}): Promise<Manifest> {
    const ready = { type: 'Ready', status: 'True', reason: 'Reconciled', lastTransitionTime: new Date() };
    return this.lab.apply(this.manifest(name, { status: { observedGeneration: 1, conditions: [ready] }, ...fields }));
  }

  /** What the API server says to a new custom resource: undefined if its webhooks admit it. */
  admission(): Promise<string | undefined> {
    return this.lab.api.dryRun(this.manifest('dry-run'));
  }

  /** Tries to create a resource, as a user would, until the API server refuses it. Returns its words. */
  refusal(): Promise<string> {
    return this.lab.refusal(this.manifest('dry-run'), 'webhook');
  }

  /** Logs a reconcile error, in the API server's own words, for as long as its resources are refused. */
  async complainOfAdmission(format = (error: string) => zap('error', 'Reconciler error', { error })): Promise<string> {
    const refusal = await this.refusal();
    await this.keepLogging({ ask: () => this.admission().then((error) => (error ? format(error) : undefined)) });
    return refusal;
  }
}
