import { EventEmitter, once } from 'node:events';
import { ApiClient } from '@/lib/cluster/client';
import { identify } from '@/lib/cluster/identity';
import type { Target } from '@/lib/cluster/kubeconfig';
import { ClusterReader } from '@/lib/cluster/reader';
import type { Settings } from '@/lib/config/schema';
import { type Diagnosis, diagnose } from '@/lib/report/diagnose';
import { type Kind, Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import type { ClusterInfo } from '@/lib/snapshot/snapshot';
import { toMs } from '@/lib/text/time';
import { Observer } from './observer';
import type { SourceOptions } from './source';

/** Read before anything is judged: without these, discovery would ask by name for what they are about to bring. */
const FIRST_RING: Kind[] = [
  ...WORKLOAD_KINDS,
  Kinds.Crd,
  Kinds.ClusterRole,
  Kinds.ClusterRoleBinding,
  Kinds.Role,
  Kinds.RoleBinding,
  Kinds.ValidatingWebhooks,
  Kinds.MutatingWebhooks,
  Kinds.ApiService,
  Kinds.Lease,
  Kinds.Namespace,
  Kinds.Event,
];

/** For `--now`: time starts at the given moment and runs on, so that a lock can still be seen to change. */
class ShiftedClient extends ApiClient {
  private readonly shift: number;

  constructor(target: Target, start: string) {
    super(target);
    this.shift = toMs(start) - Date.now();
  }

  override now(): number {
    return Date.now() + this.shift;
  }
}

export interface Connection {
  client: ApiClient;
  cluster: ClusterInfo;
}

export async function connect(target: Target, { now, clusterName }: SourceOptions = {}): Promise<Connection> {
  const client = now ? new ShiftedClient(target, now) : new ApiClient(target);
  try {
    const cluster = await identify(client);
    return { client, cluster: { ...cluster, name: clusterName ?? cluster.name } };
  } catch (error) {
    client.dropConnections();
    throw error;
  }
}

/** Judges what has been read of a live cluster, and goes on to read whatever that judgement asked for. */
export class Session extends EventEmitter<{ change: [] }> {
  readonly reader: ClusterReader;
  private readonly observer: Observer;

  constructor(
    { client, cluster }: Connection,
    private readonly settings: Settings,
    options: { namespaces?: string[]; goesOn: boolean },
  ) {
    super();
    this.observer = new Observer(() => client.now(), options.goesOn);
    this.reader = new ClusterReader({
      client,
      cluster,
      namespaces: options.namespaces,
      onObject: (kind, before, after) => this.observer.see(kind, before, after),
      onChange: () => this.emit('change'),
    });
    this.reader.want(FIRST_RING.map((kind) => ({ type: 'objects', kind })));
  }

  judge(): Diagnosis {
    const diagnosis = diagnose(
      { ...this.reader.snapshot(), observations: this.observer.observations() },
      this.settings,
    );
    this.observer.time(diagnosis.causes.untimed);
    this.reader.want([...diagnosis.scene.view.wants.values()]);
    return diagnosis;
  }

  /** Resolves once every want has its answer, or the signal says to wait no longer. */
  async answered(signal: AbortSignal): Promise<void> {
    while (this.reader.pending > 0 && !signal.aborted) await once(this, 'change', { signal }).catch(() => {});
  }
}
