import type { RequestListener } from 'node:http';
import https from 'node:https';
import type { Ref } from '@/lib/snapshot/objects';
import { type Manifest, manifest } from './api';
import { type CertificateOptions, createAuthority, type Identity } from './pki';
import type { LabPod } from './pod';
import { until } from './wait';
import type { Workload } from './workload';

/** OpenSSL would otherwise refuse to serve some of the chains that a Go server does. */
const ANY_CHAIN = 'DEFAULT@SECLEVEL=0';

export interface BackendOptions {
  /** By default `<workload>-webhook`. The lab's seed changes it. */
  service?: string;
  /** The pod's port. The Service's is 443. */
  port?: number;
  /** Laid over a certificate that is right. */
  certificate?: CertificateOptions;
  ca?: Identity;
  secretAnnotations?: Record<string, string>;
}

/**
 * What the API server calls: a Service, a Secret, and a TLS server in each pod of a workload. Like most servers, it reads
 * the Secret once, when the pod starts.
 */
export abstract class Backend {
  readonly service: Manifest;
  readonly secret: Manifest;
  readonly port: number;
  /** The name that the API server verifies. */
  readonly host: string;
  ca!: Identity;
  /** What the Secret was last given. */
  stored!: Identity;

  /** Call it before the workload is deployed, since it adds a port and a volume. */
  constructor(
    readonly workload: Workload,
    private readonly backendOptions: BackendOptions,
  ) {
    const { lab, namespace, podSpec, selector } = workload;
    const name = backendOptions.service ? lab.name(backendOptions.service) : `${workload.name}-webhook`;
    this.port = backendOptions.port ?? 9443;
    this.host = `${name}.${namespace}.svc`;
    const ports = [{ name: 'https', port: 443, targetPort: this.port }];
    this.service = manifest('v1/Service', namespace, name, { spec: { selector, ports } });
    this.secret = manifest('v1/Secret', namespace, `${name}-cert`, {
      type: 'kubernetes.io/tls',
      metadata: { annotations: backendOptions.secretAnnotations },
    });

    const [container] = podSpec.containers;
    const volume = `cert-${this.port}`;
    container.ports = [...(container.ports ?? []), { containerPort: this.port }];
    container.volumeMounts = [...(container.volumeMounts ?? []), { name: volume, mountPath: `/etc/${volume}` }];
    podSpec.volumes = [...(podSpec.volumes ?? []), { name: volume, secret: { secretName: `${name}-cert` } }];
    workload.onStart.push(async (pod) => {
      const { data } = (await lab.api.get(this.secret)) ?? {};
      await this.serveIn(pod, { chain: atob(data['tls.crt']), key: atob(data['tls.key']) });
    });
  }

  get serviceRef(): Ref {
    return { kind: 'Service', namespace: this.workload.namespace, name: this.service.metadata.name };
  }

  get secretRef(): Ref {
    return { kind: 'Secret', namespace: this.workload.namespace, name: this.secret.metadata.name };
  }

  /** Creates the Secret and the Service, which the pods need. */
  async prepare(): Promise<void> {
    const { lab, name, namespace } = this.workload;
    await lab.namespace(namespace);
    this.ca = this.backendOptions.ca ?? (await createAuthority(`${name}-ca`));
    await this.store(await this.issue(this.backendOptions.certificate));
    await lab.apply(this.service);
  }

  /** Tells the API server of it, once its pods are up. */
  async register(): Promise<void> {
    await this.endpointsSettled();
    await this.trust(this.ca);
  }

  /** All the steps, for a workload that does nothing else. */
  async deploy(): Promise<this> {
    await this.prepare();
    await this.workload.deploy();
    await this.register();
    return this;
  }

  /** A certificate for this Service, right unless the options say otherwise. */
  issue(options: CertificateOptions = {}, ca = this.ca): Promise<Identity> {
    return ca.issue({ dns: [this.host, `${this.host}.cluster.local`], ...options });
  }

  /** Writes the Secret. Running pods go on serving what they have. */
  async store(identity: Identity): Promise<void> {
    this.stored = identity;
    const data = { 'tls.crt': btoa(identity.chain), 'tls.key': btoa(identity.key), 'ca.crt': identity.root.bundle };
    await this.workload.lab.apply({ ...this.secret, data });
  }

  /** Changes what running pods serve. With nothing to serve, they stop listening. */
  async serve(identity: Pick<Identity, 'chain' | 'key'> | undefined, pods = this.workload.pods): Promise<void> {
    await Promise.all(pods.map((pod) => (identity ? this.serveIn(pod, identity) : pod.listen(this.port))));
  }

  /** Writes the caBundle. Without a CA, empties it. */
  abstract trust(ca: Identity | undefined): Promise<void>;

  protected abstract handlerFor(pod: LabPod): RequestListener;

  protected serverOptions(_pod: LabPod): https.ServerOptions {
    return {};
  }

  protected get clientService(): Manifest {
    return { namespace: this.workload.namespace, name: this.service.metadata.name, port: 443 };
  }

  /** Waits until the Service's endpoints are as ready as the pods. */
  private async endpointsSettled(): Promise<void> {
    const { lab, namespace, pods } = this.workload;
    const wanted = pods.filter((pod) => pod.running && pod.state.ready !== false).length;
    await until(`the endpoints of ${this.host}`, async () => {
      const slices = await lab.api.list('discovery.k8s.io/v1/EndpointSlice', namespace);
      const own = slices.filter(
        ({ metadata }) => metadata.labels['kubernetes.io/service-name'] === this.serviceRef.name,
      );
      return (
        own.flatMap(({ endpoints }) => endpoints ?? []).filter(({ conditions }) => conditions.ready).length >= wanted
      );
    });
  }

  private serveIn(pod: LabPod, { chain, key }: Pick<Identity, 'chain' | 'key'>): Promise<void> {
    return pod.listen(
      this.port,
      https.createServer({ cert: chain, key, ciphers: ANY_CHAIN, ...this.serverOptions(pod) }, this.handlerFor(pod)),
    );
  }
}
