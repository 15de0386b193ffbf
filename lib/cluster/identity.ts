import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { apiPath, Kinds, project } from '@/lib/snapshot/kinds';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { ClusterInfo } from '@/lib/snapshot/snapshot';
import { InputError } from '@/lib/text/input-error';
import { didYouMean } from '@/lib/text/similar';
import { excerpt, messageOf } from '@/lib/text/words';
import type { ApiClient } from './client';
import { ApiError } from './errors';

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

/** Proves that the cluster can be read, and finds the id that every colleague will get too. */
export async function identify(client: ApiClient): Promise<ClusterInfo> {
  const { context, cluster } = client.target;
  const unlessRefused = (error: unknown) => {
    if (!(error instanceof ApiError && [403, 404].includes(error.status))) throw error;
  };
  try {
    await client.json('/version');
    const namespace = await client.json(apiPath(Kinds.Namespace, undefined, 'kube-system')).catch(unlessRefused);
    const authority = cluster.caFile
      ? readFileSync(cluster.caFile)
      : Buffer.from(cluster.caData ?? btoa(cluster.server), 'base64');
    const id =
      (namespace && project(Kinds.Namespace, namespace)?.metadata.uid) ||
      createHash('sha256').update(authority).digest('hex').slice(0, 32);
    return { id, name: context ?? cluster.name, source: 'live', context };
  } catch (error) {
    throw new InputError(
      `Cannot read the cluster at ${cluster.server}${context ? ` (context "${context}")` : ''}: ${explain(error)}.`,
    );
  }
}
