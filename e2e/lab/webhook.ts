import type { RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Ref } from '@/lib/snapshot/objects';
import { type Manifest, manifest } from './api';
import { Backend, type BackendOptions } from './backend';
import type { Identity } from './pki';
import type { Workload } from './workload';

export interface WebhookOptions extends BackendOptions {
  /** The hook's name, which errors quote. */
  name?: string;
  type?: 'Validating' | 'Mutating';
  /** Laid over the hook: `failurePolicy`, `rules`, `namespaceSelector`, `timeoutSeconds`. */
  hook?: Manifest;
  /** On the configuration. */
  annotations?: Record<string, string>;
}

function review({ apiVersion, kind, request }: Manifest): Manifest {
  const { uid, objects, desiredAPIVersion } = request;
  const convertedObjects = objects?.map((object: Manifest) => ({ ...object, apiVersion: desiredAPIVersion }));
  const response = objects ? { uid, convertedObjects, result: { status: 'Success' } } : { uid, allowed: true };
  return { apiVersion, kind, response };
}

/** An admission webhook that admits everything, and converts anything. */
export class Webhook extends Backend {
  readonly name: string;
  readonly configuration: Manifest;

  /** It guards the resources of `group`, unless the options give other rules. */
  constructor(
    workload: Workload,
    private readonly group: string,
    private readonly options: WebhookOptions = {},
  ) {
    super(workload, options);
    const { type = 'Validating', annotations } = options;
    this.name = options.name ?? `validate.${group}`;
    const kind = `admissionregistration.k8s.io/v1/${type}WebhookConfiguration`;
    this.configuration = manifest(kind, undefined, this.serviceRef.name, { metadata: { annotations } });
  }

  get ref(): Ref {
    return { kind: this.configuration.kind, name: this.configuration.metadata.name };
  }

  async trust(ca: Pick<Identity, 'bundle'> | undefined): Promise<void> {
    const hook = {
      name: this.name,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      failurePolicy: 'Fail',
      clientConfig: { service: { ...this.clientService, path: '/validate' }, caBundle: ca?.bundle },
      rules: [{ apiGroups: [this.group], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: ['*'] }],
      ...this.options.hook,
    };
    await this.workload.lab.apply({ ...this.configuration, webhooks: [hook] });
  }

  /** Makes this server the conversion webhook of a CRD. */
  async convert(crd: Manifest): Promise<void> {
    const clientConfig = { service: { ...this.clientService, path: '/convert' }, caBundle: this.ca.bundle };
    const conversion = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } };
    await this.workload.lab.api.patch(crd, { spec: { conversion } });
  }

  protected handlerFor(): RequestListener {
    return async (request, response) => {
      const body = /^\/(validate|convert)\b/.test(request.url ?? '') && (await json(request).catch(() => undefined));
      if (!body) response.writeHead(404).end('404 page not found');
      else response.setHeader('Content-Type', 'application/json').end(JSON.stringify(review(body as Manifest)));
    };
  }
}
