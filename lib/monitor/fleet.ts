import { setTimeout as sleep } from 'node:timers/promises';
import { contextNames, resolveTarget } from '@/lib/cluster/kubeconfig';
import { History, type HistoryOptions } from '@/lib/history';
import type { ClusterList } from '@/lib/report/schema';
import { sortBy } from '@/lib/text/collections';
import { InputError } from '@/lib/text/input-error';
import { SECOND } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';
import { LiveMonitor } from './live';
import { type PrometheusOptions, RestartBackfill } from './prometheus';
import { RecordedMonitor } from './recorded';
import { connect } from './session';
import { chosenContexts, diagnoseRecording, isRecording, type SourceOptions, settingsFrom, targetsOf } from './source';
import type { ClusterMonitor, Fleet } from './types';

export interface FleetOptions {
  source: SourceOptions;
  history: HistoryOptions;
  prometheus?: PrometheusOptions;
  /** The file to name in the commands on pages. Set only where every viewer is on this machine. */
  localKubeconfig?: string;
}

const RETRY_MS = 15 * SECOND;

/** Connects to each cluster apart from the others, so that a slow or dead one delays none of them. */
export class RunningFleet implements Fleet {
  monitors: ClusterMonitor[] = [];
  private readonly live = new Map<string, LiveMonitor>();
  private readonly unreachable = new Map<string, string>();
  private readonly lifetime = new AbortController();
  private history?: History;

  /** Resolves once there is a cluster to show. With no kubeconfig, that is the demo. */
  async start(options: FleetOptions): Promise<void> {
    const { source } = options;
    const contexts = chosenContexts(source);
    if (options.prometheus && contexts.length > 1) {
      throw new InputError('--prometheus-url holds the restarts of one cluster, so it takes a single context.');
    }
    if (isRecording(source) || (contexts[0] === undefined && targetsOf(source).length === 0)) {
      this.monitors = [new RecordedMonitor(await diagnoseRecording(source))];
      return;
    }
    // A context that the kubeconfig lacks is a slip of the hand, and waiting would not mend it.
    if (!source.allContexts) targetsOf(source);
    const history = await History.open(options.history);
    this.history = history;
    try {
      await Promise.any(contexts.map((context) => this.enrol(context, options, history)));
    } catch (error) {
      this.stop();
      const { errors } = error as AggregateError;
      throw errors.find((each) => !(each instanceof InputError)) ?? new InputError(errors.map(messageOf).join('\n'));
    }
  }

  list(): ClusterList {
    return {
      clusters: this.monitors.map(({ diagnosis: { report } }) => ({
        id: report.cluster.id,
        name: report.cluster.name,
        status: report.status,
      })),
      unreachable: [...this.unreachable].map(([name, why]) => ({ name, why })),
    };
  }

  find(clusterId: string): ClusterMonitor | undefined {
    return this.monitors.find(({ diagnosis }) => diagnosis.report.cluster.id === clusterId);
  }

  stop(): void {
    this.lifetime.abort();
    for (const monitor of this.live.values()) monitor.stop();
    this.history?.close();
  }

  /** Rejects if the first attempt fails, and goes on trying all the same. */
  private async enrol(context: string | undefined, options: FleetOptions, history: History): Promise<void> {
    const { source, prometheus } = options;
    const name = source.clusterName ?? context ?? 'the current context';
    if (!this.unreachable.has(name)) this.unreachable.set(name, 'Connecting.');
    try {
      const [target] = targetsOf({ kubeconfig: source.kubeconfig, contexts: context ? [context] : [] });
      if (!target) throw new InputError('The kubeconfig is gone.');
      const connection = await connect(target, source);
      // Two contexts can lead to one cluster.
      if (this.live.has(connection.cluster.id) || this.lifetime.signal.aborted) connection.client.dropConnections();
      else {
        const monitor = new LiveMonitor(connection, settingsFrom(source), history, {
          namespaces: source.namespaces,
          kubeconfig: options.localKubeconfig,
          backfill: prometheus && new RestartBackfill(prometheus),
        });
        this.live.set(connection.cluster.id, monitor);
        await monitor.ready;
        this.monitors = sortBy([...this.monitors, monitor], ({ diagnosis }) => diagnosis.report.cluster.name);
      }
      await this.live.get(connection.cluster.id)?.ready;
      this.unreachable.delete(name);
    } catch (error) {
      this.unreachable.set(name, messageOf(error));
      sleep(RETRY_MS, undefined, { signal: this.lifetime.signal })
        .then(() => this.enrol(context, options, history))
        .catch(() => {});
      throw error;
    }
  }
}

/** The context that leads to a cluster here, whatever a colleague calls it. The current one is asked first. */
export async function contextOfCluster(clusterId: string, kubeconfig?: string): Promise<string | undefined> {
  const ask = async (context: string | undefined) => {
    const target = resolveTarget({ kubeconfig, context });
    const connection = target && (await connect(target));
    connection?.client.dropConnections();
    if (connection?.cluster.id !== clusterId) throw new Error('It is another cluster.');
    return target?.context;
  };
  return ask(undefined)
    .catch(() => Promise.any(contextNames(kubeconfig).map(ask)))
    .catch(() => undefined);
}
