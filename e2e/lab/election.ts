import { randomUUID } from 'node:crypto';
import type { Ref } from '@/lib/snapshot/objects';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import { type Manifest, manifest } from './api';
import { klog } from './log-formats';
import type { LabPod } from './pod';
import type { Workload } from './workload';

export interface LockOptions {
  /** By default `<workload>-lock`, in the workload's namespace. */
  name?: string;
  namespace?: string;
  kind?: 'Lease' | 'ConfigMap' | 'Endpoints';
  durationSeconds?: number;
  /** The holder is the pod's name alone, with no `_<uuid>`. */
  bareIdentity?: boolean;
  container?: string;
}

const microTime = (ms: number) => toIso(ms).replace('Z', '000Z');

/** A leader election among the running pods of a workload, with the record and log lines of client-go. */
export class Election {
  readonly ref: Required<Ref>;
  readonly object: Manifest;
  leader?: LabPod;
  private record: Manifest = { leaseTransitions: -1 };
  private frozen = false;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly workload: Workload,
    private readonly options: LockOptions = {},
  ) {
    const { kind = 'Lease', namespace = workload.namespace, name = `${workload.name}-lock` } = options;
    this.ref = { kind, namespace, name };
    this.object = manifest(kind === 'Lease' ? 'coordination.k8s.io/v1/Lease' : `v1/${kind}`, namespace, name);
    workload.onStart.push((pod) =>
      this.say(pod, `attempting to acquire leader lease ${namespace}/${name}...`, pod.startedAt),
    );
  }

  async begin(): Promise<void> {
    await this.renew();
    let renewedAt = Date.now();
    const period = Math.min(5, (this.options.durationSeconds ?? 60) / 5) * SECOND;
    this.workload.lab.every(SECOND / 2, async () => {
      if (this.leader?.running && Date.now() - renewedAt < period) return;
      renewedAt = Date.now();
      await this.renew();
    });
  }

  /** Stops renewing, and makes the last renewal `age` old. `record` is laid over the lock's fields. */
  freeze(age = 10 * MINUTE, record: Manifest = {}): Promise<unknown> {
    this.frozen = true;
    return this.write({ renewTime: microTime(Date.now() - age), ...record });
  }

  resume(): Promise<unknown> {
    this.frozen = false;
    return this.renew();
  }

  private async renew(): Promise<unknown> {
    const leader = this.leader?.running ? this.leader : this.workload.pods.find((pod) => pod.running);
    if (this.frozen || !leader) return;
    if (leader !== this.leader) {
      const acquired = this.leader ? Date.now() : Math.min(leader.startedAt + SECOND, Date.now());
      this.leader = leader;
      this.say(leader, `successfully acquired lease ${this.ref.namespace}/${this.ref.name}`, acquired);
      this.record = {
        holderIdentity: this.options.bareIdentity ? leader.name : `${leader.name}_${randomUUID()}`,
        leaseDurationSeconds: this.options.durationSeconds ?? 60,
        acquireTime: microTime(acquired),
        leaseTransitions: this.record.leaseTransitions + 1,
      };
    }
    return this.write({ renewTime: microTime(Date.now()) });
  }

  /** In order, so that a renewal on its way cannot undo a freeze. */
  private write(fields: Manifest): Promise<unknown> {
    const spec = { ...this.record, ...fields };
    const { leaseTransitions: leaderTransitions, ...rest } = spec;
    const legacy = JSON.stringify({ ...rest, leaderTransitions }).replace(/\.\d{6}Z/g, 'Z');
    const metadata = { ...this.object.metadata, annotations: { 'control-plane.alpha.kubernetes.io/leader': legacy } };
    const object = { ...this.object, ...(this.ref.kind === 'Lease' ? { spec } : { metadata }) };
    this.writing = this.writing.catch(() => {}).then(() => this.workload.lab.api.apply(object, 'manager'));
    return this.writing;
  }

  private say(pod: LabPod, text: string, at: number): void {
    pod.log(klog('I', text, 'leaderelection.go:250')(at), { ago: Date.now() - at, container: this.options.container });
  }
}
