import { X509Certificate } from 'node:crypto';
import type { RequestListener } from 'node:http';
import type { TLSSocket } from 'node:tls';
import type { Ref } from '@/lib/snapshot/objects';
import { SECOND, toIso } from '@/lib/text/time';
import { type Manifest, manifest } from './api';
import { Backend, type BackendOptions } from './backend';
import { klog, render } from './log-formats';
import type { Identity } from './pki';
import type { LabPod } from './pod';
import { until } from './wait';
import type { Workload } from './workload';

const REJECTION = 'Unable to authenticate the request due to an error: x509: certificate signed by unknown authority';
/** An edit of the APIService during a check makes the API server's write of the result conflict. */
const BETWEEN_EDITS_MS = 3 * SECOND;

/** An aggregated API with no resources. Like a real one, it checks the API server's front-proxy certificate. */
export class AggregatedApi extends Backend {
  readonly apiService: Manifest;
  /** The CA that a pod checks clients against, where that is not the current one. */
  readonly staleClientCas = new Map<LabPod, Identity>();
  private editedAt = 0;

  constructor(
    workload: Workload,
    readonly groupVersion: string,
    options: BackendOptions = {},
  ) {
    super(workload, { service: workload.name, port: 8443, ...options });
    const name = groupVersion.split('/').reverse().join('.');
    this.apiService = manifest('apiregistration.k8s.io/v1/APIService', undefined, name);
  }

  get ref(): Ref {
    return { kind: 'APIService', name: this.apiService.metadata.name };
  }

  async register(): Promise<void> {
    await super.register();
    await until(`API ${this.groupVersion}`, async () => {
      const available = await this.availableCondition();
      if (available?.status !== 'True') throw new Error(available?.message ?? 'its APIService has no status');
      return this.discovery();
    });
  }

  async trust(ca: Identity | undefined): Promise<void> {
    const [group, version] = this.groupVersion.split('/');
    const spec = { group, version, groupPriorityMinimum: 100, versionPriority: 100, service: this.clientService };
    await this.workload.lab.apply({ ...this.apiService, spec: { ...spec, caBundle: ca?.bundle } });
  }

  /** Whether a request through the API server succeeds. */
  answers(): Promise<boolean> {
    return this.discovery().then(Boolean, () => false);
  }

  /** What the APIService says. */
  async isAvailable(): Promise<boolean> {
    return (await this.availableCondition())?.status === 'True';
  }

  private discovery(): Promise<Manifest> {
    return this.workload.lab.api.request('GET', `/apis/${this.groupVersion}`);
  }

  /** Left alone, the API server would check again only every 30 seconds. An edit makes it check now. */
  private async availableCondition(): Promise<Manifest | undefined> {
    if (Date.now() - this.editedAt > BETWEEN_EDITS_MS) this.editedAt = Date.now();
    const checked = { metadata: { annotations: { 'example.com/checked': toIso(this.editedAt) } } };
    const { status } = await this.workload.lab.api.patch(this.apiService, checked);
    return status.conditions?.[0];
  }

  protected override serverOptions() {
    return { requestCert: true, rejectUnauthorized: false };
  }

  protected handlerFor(pod: LabPod): RequestListener {
    return (request, response) => {
      const client = (request.socket as TLSSocket).getPeerX509Certificate();
      const ca = this.staleClientCas.get(pod) ?? this.workload.lab.plane.frontProxyCa;
      const reply = (code: number, body: Manifest) =>
        response
          .writeHead(code, { 'Content-Type': 'application/json' })
          .end(JSON.stringify({ apiVersion: 'v1', ...body }));
      const refuse = (code: number, message: string) =>
        reply(code, { kind: 'Status', status: 'Failure', message, code });
      if (!client) return refuse(403, `forbidden: User "system:anonymous" cannot get path "${request.url}"`);
      if (!client.verify(new X509Certificate(ca.cert).publicKey)) {
        pod.log(render(klog('E', REJECTION, 'authentication.go:62')));
        return refuse(401, 'Unauthorized');
      }
      return request.url?.split('?')[0] === `/apis/${this.groupVersion}`
        ? reply(200, { kind: 'APIResourceList', groupVersion: this.groupVersion, resources: [] })
        : refuse(404, 'the server could not find the requested resource');
    };
  }
}
