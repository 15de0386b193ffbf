import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLines } from '@/lib/cluster/list-stream';
import type { Ref } from '@/lib/snapshot/objects';

/** Any Kubernetes object, as the API gives it. */
// biome-ignore lint/suspicious/noExplicitAny: the API server validates these, and it is the judge that we want
export type Manifest = Record<string, any>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Refusal && error.status === 404)) throw error;
}

/** Enough of an object to address it, with any other fields. */
export function manifest(type: string, namespace: string | undefined, name: string, rest: Manifest = {}): Manifest {
  const [, apiVersion, kind] = /^(.*)\/(\w+)$/.exec(type) ?? [];
  return { apiVersion, kind, ...rest, metadata: { name, namespace, ...rest.metadata } };
}

export function refTo({ kind, metadata }: Manifest): Ref {
  return { kind, namespace: metadata.namespace, name: metadata.name };
}

export function pluralOf(kind: string): string {
  if (kind === 'Endpoints') return 'endpoints';
  return `${kind
    .toLowerCase()
    .replace(/(?<![aeiou])y$/, 'ie')
    .replace(/(s|x|ch|sh)$/, '$1e')}s`;
}

export function collectionPath({ apiVersion, kind, metadata }: Manifest): string {
  const scope = metadata?.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${pluralOf(kind)}`;
}

export function pathOf(object: Manifest): string {
  return `${collectionPath(object)}/${object.metadata.name}`;
}

/** The lab's own client, which may write. The product's cannot. */
export class Api {
  private readonly agent: https.Agent;

  constructor(
    readonly server: string,
    ca: string,
    private readonly token: string,
  ) {
    // The API server closes a connection that has been idle for 90 seconds, perhaps just as it is used again.
    this.agent = new https.Agent({ ca, keepAlive: true, timeout: 30_000 });
  }

  async request(method: string, path: string, body?: Manifest, type = 'application/json'): Promise<Manifest> {
    const response = await this.send(method, path, body, type);
    const reply = await text(response);
    const parsed = reply.startsWith('{') ? JSON.parse(reply) : { message: reply };
    const status = response.statusCode ?? 0;
    if (status < 300) return parsed;
    if (status !== 429) throw new Refusal(status, parsed.message);
    await sleep(200);
    return this.request(method, path, body, type);
  }

  /** Creates or replaces our fields of an object, its status included. `manager` is who managedFields will name. */
  async apply(object: Manifest, manager = 'kubectl'): Promise<Manifest> {
    const path = `${pathOf(object)}?force=true&fieldManager=${manager}`;
    const applied = await this.request('PATCH', path, object, 'application/apply-patch+yaml');
    if (!object.status) return applied;
    return (await this.setStatus(object, object.status).catch(unlessMissing)) ?? applied;
  }

  /** A JSON merge patch: lists are replaced, and null removes. */
  patch(object: Manifest, patch: Manifest, manager = 'kubectl-patch'): Promise<Manifest> {
    return this.request('PATCH', `${pathOf(object)}?fieldManager=${manager}`, patch, 'application/merge-patch+json');
  }

  setStatus(object: Manifest, status: Manifest, manager = 'manager'): Promise<Manifest> {
    const path = `${pathOf(object)}/status?fieldManager=${manager}`;
    return this.request('PATCH', path, { status }, 'application/merge-patch+json');
  }

  get(object: Manifest): Promise<Manifest | undefined> {
    return this.request('GET', pathOf(object)).catch(unlessMissing);
  }

  async list(type: string, namespace?: string): Promise<Manifest[]> {
    const { apiVersion, kind, metadata } = manifest(type, namespace, '');
    const { items } = await this.request('GET', collectionPath({ apiVersion, kind, metadata }));
    return items.map((item: Manifest) => ({ apiVersion, kind, ...item }));
  }

  async delete(object: Manifest, options: Manifest = {}): Promise<void> {
    await this.request('DELETE', pathOf(object), options).catch(unlessMissing);
  }

  /** The API server's true verdict on creating an object: its error, or undefined if it would be admitted. */
  async dryRun(object: Manifest): Promise<string | undefined> {
    try {
      await this.request('POST', `${collectionPath(object)}?dryRun=All`, object);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  }

  /** Tells of every object of a type and then of each change, until the connection ends. */
  async watch(type: string, selector: string, onEvent: (type: string, object: Manifest) => void): Promise<void> {
    // With no version, the API server waits for its cache to reach etcd's revision. An etcd before 3.4.31 cannot report
    // progress, so that wait ends only if this very type is written meanwhile.
    const query = `watch=true&resourceVersion=0&labelSelector=${selector}`;
    const response = await this.send('GET', `${collectionPath(manifest(type, undefined, ''))}?${query}`);
    if (response.statusCode !== 200) throw new Refusal(response.statusCode ?? 0, await text(response));
    for await (const line of readLines(response)) {
      const { type, object } = JSON.parse(line);
      if (type === 'ERROR') throw new Refusal(object.code, object.message);
      onEvent(type, object);
    }
  }

  close(): void {
    this.agent.destroy();
  }

  private send(method: string, path: string, body?: Manifest, type?: string): Promise<IncomingMessage> {
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      Authorization: `Bearer ${this.token}`,
      ...(body && { 'Content-Type': type, 'Content-Length': Buffer.byteLength(payload) }),
    };
    return new Promise((resolve, reject) => {
      https
        .request(this.server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }
}
