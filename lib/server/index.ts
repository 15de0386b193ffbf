import { createServer } from 'node:http';
import { RunningFleet } from '@/lib/monitor/fleet';
import { handOver } from '@/lib/monitor/handoff';
import { InputError } from '@/lib/text/input-error';
import { listOf } from '@/lib/text/words';
import { isLoopback, refusalOfStranger, refuse, secure } from './guard';
import { listen } from './listen';
import type { ServerOptions } from './options';
import { loadWeb } from './web';

export interface RunningServer {
  url: string;
  /** What it shows, in a few words. */
  subject: string;
  stop(): void;
}

function subjectOf(fleet: RunningFleet, { source }: ServerOptions): string {
  const { clusters, unreachable } = fleet.list();
  if (fleet.monitors[0]?.diagnosis.report.cluster.source !== 'demo') {
    return listOf([...clusters, ...unreachable].map(({ name }) => name));
  }
  return source.demo ? 'the demo' : 'the demo, as there is no kubeconfig,';
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, allowedHosts, warn } = options;
  if (!isLoopback(host))
    throw new InputError(`Listening on ${host} would show the cluster to the network without authentication.`);
  const [fleet, web] = await Promise.all([RunningFleet.start(options.source, options.history), loadWeb()]);
  handOver(fleet);
  const historyProblem = fleet.monitors[0]?.historyProblem;
  if (historyProblem) warn(historyProblem);

  const server = createServer((request, response) => {
    secure(request, response);
    const refusal = refusalOfStranger(request, allowedHosts);
    if (refusal) return refuse(response, refusal);
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return refuse(response.setHeader('Allow', 'GET, HEAD'), { status: 405, message: 'opvitals only reads.' });
    }
    web.handle(request, response).catch(() => response.destroy());
  });
  const origin = await listen(server, host, port, '--port');
  return {
    url: origin + web.basePath,
    subject: subjectOf(fleet, options),
    stop() {
      server.close().closeAllConnections();
      fleet.stop();
    },
  };
}
