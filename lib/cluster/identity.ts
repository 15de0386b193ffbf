import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { apiPath, Kinds, project } from '@/lib/snapshot/kinds';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { InputError } from '@/lib/text/input-error';
import { didYouMean } from '@/lib/text/similar';
import { excerpt, messageOf } from '@/lib/text/words';
import type { ApiClient } from './client';
import { ApiError } from './errors';
import type { Target } from './kubeconfig';

function explain(error: unknown): string {
  const text = excerpt(messageOf(error), 800);
  if (/^the (credential plugin|proxy) /.test(text)) return text;
  if (error instanceof SyntaxError) return 'what answered there is not a Kubernetes API server';
  if (/ECONNREFUSED/.test(text)) return `the connection was refused (${text})`;
  if (/ENOTFOUND|EAI_AGAIN/.test(text)) return `its name does not resolve (${text})`;
  return /self.signed|unable to verify|certificate has expired|altnames|issuer cert/i.test(text)
    ? `its TLS certificate is not trusted (${text})`
    : text;
}

/** A mistyped namespace has nothing in it that fails, and would read as healthy. */
export async function requireNamespaces(client: ApiClient, namespaces: string[]): Promise<void> {
  const isMissing = (name: string) =>
    client.json(apiPath(Kinds.Namespace, undefined, name)).then(
      () => false,
      (error) => error instanceof ApiError && error.status === 404,
    );
  const answers = await Promise.all(namespaces.map(isMissing));
  const missing = namespaces[answers.indexOf(true)];
  if (missing === undefined) return;
  const { items } = await client.json(apiPath(Kinds.Namespace)).catch(() => ({ items: [] }));
  const names = (items as KubeObject[]).map(({ metadata }) => metadata.name);
  throw new InputError(`The cluster has no namespace "${missing}".${didYouMean(missing, names)}`);
}

/** What tells one cluster from another, best first. Each is there only for those who may read it. */
export interface Identity {
  /** Of the kube-system namespace. */
  uid?: string;
  /** A hash of the cluster's own CA, which every namespace holds, whatever proxy stands in front. */
  rootCa?: string;
  /** A hash of where the kubeconfig leads. */
  address: string;
  /** A hash of the kubeconfig's CA, which clusters behind one proxy share. */
  kubeconfigCa: string;
}

export const hashOf = (content: string | Buffer) => createHash('sha256').update(content).digest('hex').slice(0, 32);

/** The part of an identity that is known without asking the cluster. */
export function localIdentity({ cluster }: Target): Identity {
  const authority =
    cluster.caFile && existsSync(cluster.caFile)
      ? readFileSync(cluster.caFile)
      : Buffer.from(cluster.caData ?? btoa(cluster.server), 'base64');
  const kubeconfigCa = hashOf(authority);
  return { kubeconfigCa, address: hashOf([kubeconfigCa, new URL(cluster.server), cluster.tlsServerName].join(' ')) };
}

/** Proves that the cluster can be read, and finds what these credentials may know of its identity. */
export async function identify(client: ApiClient, namespace = client.target.namespace): Promise<Identity> {
  const { context, cluster } = client.target;
  const unlessRefused = (error: unknown) => {
    if (!(error instanceof ApiError && [403, 404].includes(error.status))) throw error;
  };
  try {
    await client.json('/version');
    const [system, rootCa] = await Promise.all(
      [apiPath(Kinds.Namespace, undefined, 'kube-system'), apiPath(Kinds.ConfigMap, namespace, 'kube-root-ca.crt')].map(
        (path) => client.json(path).catch(unlessRefused),
      ),
    );
    const pem = (rootCa?.data as Record<string, string> | undefined)?.['ca.crt'];
    return {
      uid: (system && project(Kinds.Namespace, system)?.metadata.uid) || undefined,
      rootCa: pem ? hashOf(pem) : undefined,
      ...localIdentity(client.target),
    };
  } catch (error) {
    throw new InputError(
      `Cannot read the cluster at ${cluster.server}${context ? ` (context "${context}")` : ''}: ${explain(error)}.`,
    );
  }
}
