import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { fleetFor, tokenLookupIn } from '@/lib/access';
import { RunningFleet } from '@/lib/monitor/fleet';
import { handOver } from '@/lib/monitor/handoff';
import { isRecording, kubeconfigOf } from '@/lib/monitor/source';
import * as loaders from '@/lib/pages/loaders';
import { firstPageOf } from '@/lib/report/urls';
import { InputError } from '@/lib/text/input-error';
import { listOf } from '@/lib/text/words';
import { AccessLog } from './access-log';
import { type Admission, Gate } from './auth';
import { isLoopback, refusalOfStranger, refuse, secure } from './guard';
import { listen } from './listen';
import type { ServerOptions } from './options';
import { builtBasePath, loadWeb } from './web';

/** Time for requests to leave the process. */
const SENDING_MS = 10;

export interface RunningServer {
  url: string;
  opsUrl?: string;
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

function requireCluster({ authorize, proxy }: ServerOptions, what: string): void {
  const flag = authorize === 'rbac' ? '--authorize rbac' : proxy?.tokenHeader && '--proxy-token-header';
  if (flag) throw new InputError(`${flag} asks an API server about each viewer, and ${what}.`);
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, publicUrl, warn } = options;
  if (!isLoopback(host) && options.token === undefined && !options.oidc && !options.proxy) {
    throw new InputError(
      `Listening on ${host} needs authentication: anyone who reached the port would see what these credentials see. Give --token-file or --oidc-issuer, or stay on 127.0.0.1.`,
    );
  }
  if (isRecording(options.source)) requireCluster(options, 'a dump or the demo has none');
  const allowedHosts = [...options.allowedHosts, ...(publicUrl ? [new URL(publicUrl).host] : [])];
  const basePath = builtBasePath();
  const fleet = new RunningFleet();
  const gate = await Gate.create(options, basePath, tokenLookupIn(fleet));
  const accessLog = options.accessLog ? new AccessLog(options.accessLog, basePath, warn) : undefined;
  const isLocal = isLoopback(host) && allowedHosts.length === 0;
  const localKubeconfig = isLocal ? kubeconfigOf(options.source) : undefined;
  // Health is answered from the start, so that a slow first reading does not get the pod killed.
  const ops = options.ops && (await (await import('./ops')).serveOps(fleet, options.ops, options, allowedHosts));
  // Loading Next.js holds the event loop, so it is done while the API server works on the first lists.
  let onReading = () => {};
  const reading = new Promise<void>((resolve) => {
    onReading = () => void setTimeout(resolve, SENDING_MS);
  });
  const started = fleet.start({ ...options, localKubeconfig, onReading });
  const [, web] = await Promise.all([started, Promise.race([reading, started]).then(() => loadWeb(basePath))]);
  if (fleet.monitors[0]?.diagnosis.report.cluster.source === 'demo') requireCluster(options, 'there is no kubeconfig');
  const historyProblem = fleet.monitors[0]?.historyProblem;
  if (historyProblem) warn(historyProblem);

  const fleetOf = ({ viewer }: Admission, path: string) => {
    if (path.startsWith(`${basePath}/_next/static/`)) return undefined;
    return options.authorize === 'rbac' ? viewer && fleetFor(fleet, viewer) : fleet;
  };
  const handle = async (request: IncomingMessage, response: ServerResponse) => {
    const [path = ''] = (request.url ?? '').split('?');
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    // A load balancer asks by the pod's address, and cannot sign in.
    if (isRead && ['/healthz', `${basePath}/healthz`].includes(path)) return void response.end('ok\n');
    secure(request, response);
    const refusal = refusalOfStranger(request, allowedHosts);
    if (refusal) return refuse(response, refusal);
    const admitting = gate.admit(request, response);
    accessLog?.follow(request, response, admitting);
    const admission = await admitting;
    if (admission.outcome !== 'admitted') return;
    if (!isRead) {
      return refuse(response.setHeader('Allow', 'GET, HEAD'), { status: 405, message: 'opvitals only reads.' });
    }
    const { viewer, hasSession } = admission;
    const user = viewer?.via === 'token' ? undefined : viewer?.user;
    const visit = { fleet: await fleetOf(admission, path), loaders, user, canSignOut: hasSession };
    if (request.headers.accept?.includes('text/html')) {
      fleet.pauseLoading();
      // Next.js would render a whole page to say this.
      if (visit.fleet && request.url === (basePath || '/'))
        return void response.writeHead(307, { location: basePath + firstPageOf(visit.fleet.list()) }).end();
    }
    await handOver(visit, () => web(request, response));
  };
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  const origin = await listen(server, host, port, '--port');
  ops?.markReady();
  return {
    url: origin + basePath,
    opsUrl: ops?.url,
    subject: subjectOf(fleet, options),
    stop() {
      server.close().closeAllConnections();
      fleet.stop();
    },
  };
}
