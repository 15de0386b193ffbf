import type { Ref } from '@/lib/snapshot/objects';
import { HOUR, MINUTE, SECOND } from '@/lib/text/time';
import { type Manifest, manifest } from './api';
import type { Lab } from './lab';
import { type Line, render } from './log-formats';
import type { LabPod, Program } from './pod';
import { statusOf } from './pod-status';
import type { PodState } from './states';
import { until } from './wait';

type Behaviour = PodState | ((pod: LabPod) => PodState | undefined | Promise<PodState | undefined>);

export interface WorkloadOptions {
  /** The lab's seed changes this name, and the namespace's. */
  name: string;
  /** By default, the same as the name. */
  namespace?: string;
  kind?: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Pod';
  image?: string;
  replicas?: number;
  /** On the workload and its pods. */
  labels?: Record<string, string>;
  /** Laid over the workload's metadata, its spec, the pod's spec and the first container. */
  metadata?: Manifest;
  spec?: Manifest;
  podSpec?: Manifest;
  container?: Manifest;
  podAnnotations?: Record<string, string>;
  sidecars?: Manifest[];
  /** The state of its pods. A function is asked again twice a second, so a fix can change its answer. */
  state?: Behaviour;
  /** How long ago its first pods started. Later ones start when they do. */
  age?: number;
}

/** A workload, its ServiceAccount, and the program that the stand-in kubelet runs in its pods. */
export class Workload implements Program {
  readonly name: string;
  readonly namespace: string;
  readonly selector: Record<string, string>;
  /** What is applied at `deploy`. */
  readonly object: Manifest;
  readonly podSpec: Manifest;
  /** Run in each new pod, in order. */
  readonly onStart: ((pod: LabPod) => unknown)[] = [];
  inbound: Program['inbound'];
  age: number;
  private behaviour?: Behaviour;

  constructor(
    readonly lab: Lab,
    options: WorkloadOptions,
  ) {
    const { kind = 'Deployment', image = `registry.example/${options.name}:1.4.2`, replicas = 1 } = options;
    this.name = lab.name(options.name);
    this.namespace = lab.name(options.namespace ?? options.name);
    this.age = options.age ?? 6 * HOUR;
    this.behaviour = options.state;
    this.selector = { 'app.kubernetes.io/name': this.name };
    const resources = { limits: { memory: '256Mi' }, requests: { cpu: '100m', memory: '64Mi' } };
    const containers = [{ name: 'manager', image, resources, ...options.container }, ...(options.sidecars ?? [])];
    this.podSpec = { serviceAccountName: this.name, containers, ...options.podSpec };
    const metadata = { labels: { ...this.selector, ...options.labels }, annotations: options.podAnnotations };
    const template = { metadata, spec: this.podSpec };
    const spec = { ...(kind !== 'DaemonSet' && { replicas }), selector: { matchLabels: this.selector }, template };
    this.object =
      kind === 'Pod'
        ? manifest('v1/Pod', this.namespace, this.name, { ...template, metadata: { ...metadata, ...options.metadata } })
        : manifest(`apps/v1/${kind}`, this.namespace, this.name, {
            metadata: { labels: metadata.labels, ...options.metadata },
            spec: { ...spec, ...options.spec },
          });
  }

  get ref(): Ref {
    return { kind: this.object.kind, namespace: this.namespace, name: this.name };
  }

  /** The id of the operator that it is the controller of. */
  get id(): string {
    return `${this.namespace}/${this.name}`;
  }

  /** Oldest first. */
  get pods(): LabPod[] {
    const all = [...this.lab.kubelet.pods.values()];
    return all.filter((pod) => pod.program === this && !pod.object.metadata.deletionTimestamp);
  }

  async stateOf(pod: LabPod): Promise<PodState | undefined> {
    return typeof this.behaviour === 'function' ? this.behaviour(pod) : this.behaviour;
  }

  async start(pod: LabPod): Promise<void> {
    for (const step of this.onStart) await step(pod);
  }

  async deploy(): Promise<this> {
    const { lab, namespace, name } = this;
    await lab.namespace(namespace);
    await lab.apply(manifest('v1/ServiceAccount', namespace, name));
    lab.kubelet.install(namespace, this.selector, this);
    await lab.apply(this.object);
    await this.settled();
    this.age = 0;
    return this;
  }

  /** Waits until it has its pods, their status is written, and its own status has caught up. */
  async settled(): Promise<void> {
    await until(`the pods of ${this.id}`, async () => {
      const { kind, metadata, spec, status } = (await this.lab.api.get(this.object)) ?? {};
      const { pods } = this;
      for (const pod of pods) {
        const isCurrent = JSON.stringify((await this.stateOf(pod)) ?? {}) === JSON.stringify(pod.state);
        if (!isCurrent || pod.reported !== JSON.stringify(statusOf(pod))) throw new Error(this.lab.kubelet.lastError);
      }
      if (kind === 'Pod') return pods.length > 0;
      const ready = pods.filter((pod) => pod.running && pod.state.ready !== false).length;
      const enough = kind === 'StatefulSet' && ready < pods.length ? 1 : (spec.replicas ?? 1);
      const counted = (status.readyReplicas ?? status.numberReady ?? 0) === ready;
      if (status.observedGeneration === metadata.generation && pods.length >= enough && counted) return true;
      const trouble = this.lab.plane.workspace.failureOf('kube-controller-manager') ?? this.lab.kubelet.lastError;
      throw new Error(`the kubelet has ${pods.length}, and its status is ${JSON.stringify(status)}. ${trouble}`);
    });
  }

  /** Puts its pods, present and future, into a state such as `crashLoop()`. */
  async setState(behaviour?: Behaviour): Promise<void> {
    this.behaviour = behaviour;
    this.lab.kubelet.syncAll();
    if (typeof behaviour === 'object' && behaviour.unschedulable) await this.replacePods();
    await this.settled();
  }

  /** Ends whatever state was set, with fresh pods. */
  async repair(): Promise<void> {
    this.behaviour = undefined;
    await this.replacePods();
  }

  async replacePods(): Promise<void> {
    const old = this.pods;
    await Promise.all(old.map((pod) => this.lab.api.delete(pod.object, { gracePeriodSeconds: 0 })));
    await until(`the old pods of ${this.id} to go`, () => !this.pods.some((pod) => old.includes(pod)));
    if (this.object.kind === 'Pod') await this.lab.apply(this.object);
    await this.settled();
  }

  /** A JSON merge patch. Does not wait for the rollout. */
  patch(patch: Manifest): Promise<Manifest> {
    return this.lab.api.patch(this.object, patch);
  }

  async scale(replicas: number): Promise<void> {
    await this.patch({ spec: { replicas } });
    await until(`${this.id} to have ${replicas} pods`, () => this.pods.length === replicas);
    await this.settled();
  }

  /** Writes a line to the log of each pod that it has now. */
  log(line: Line, options: { ago?: number; container?: string } = {}): void {
    for (const pod of this.pods) pod.log(render(line, Date.now() - (options.ago ?? 0)), options);
  }

  /**
   * Logs a line twice a minute over the past `age`, and every few seconds from now on. `{ ask }` decides each time what
   * to log, if anything. Returns the function that ends it.
   */
  async keepLogging(
    source: Line | { ask(): Promise<Line | undefined> },
    { age = 10 * MINUTE, container }: { age?: number; container?: string } = {},
  ): Promise<() => void> {
    const next = async () => (typeof source === 'object' ? source.ask() : source);
    const first = await next();
    for (let ago = age; first && ago >= 0; ago -= MINUTE / 2) this.log(first, { ago, container });
    return this.lab.every(3 * SECOND, async () => {
      const line = await next();
      if (line) this.log(line, { container });
    });
  }
}
