import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js';
import { load } from 'js-yaml';
import * as z from 'zod';
import { readTextFile } from '@/lib/text/decode';
import { InputError } from '@/lib/text/input-error';
import { listOf, messageOf } from '@/lib/text/words';
import { type ExecConfig, execSchema } from './exec-plugin';
import { isProxyUrl, proxyFromEnvironment } from './proxy';

/** One context, resolved as kubectl would. */
export interface Target {
  /** Undefined inside a pod. */
  context?: string;
  namespace: string;
  cluster: Cluster;
  /** With the settings that client-node lacks, or reads otherwise than kubectl. */
  user: User & { tokenFile?: string; plugin?: ExecConfig; impersonation?: Record<string, string[]> };
  /** The kubeconfig files that it was read from. */
  files: string[];
  /** Reads the same context again. */
  reload?(): Target | undefined;
}

type Environment = Record<string, string | undefined>;

const ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';

const settings = z.record(z.string(), z.any()).nullish();
const entries = z
  .array(z.object({ name: z.coerce.string(), cluster: settings, user: settings, context: settings }))
  .nullish();
const fileSchema = z.object({
  'current-context': z.coerce.string().optional(),
  clusters: entries,
  users: entries,
  contexts: entries,
});

type File = z.infer<typeof fileSchema> & { path: string };

function readFile(file: string): File {
  try {
    const document = load(readTextFile(file)) ?? {};
    const result = fileSchema.safeParse(document);
    if (result.success) return { ...result.data, path: file };
    const [issue] = result.error.issues;
    throw new Error(`${issue?.path.join('.') || 'it is not a kubeconfig'}: ${issue?.message}`);
  } catch (error) {
    // Only the first line: a YAML error goes on to quote the file, which holds credentials.
    throw new InputError(`Cannot read kubeconfig ${file}: ${messageOf(error).split('\n')[0]}`);
  }
}

function filesToRead(explicit: string | undefined, env: Environment): string[] {
  if (explicit) return [explicit];
  const listed = (env.KUBECONFIG ?? '').split(path.delimiter).filter(Boolean);
  const candidates = listed.length > 0 ? listed : [path.join(env.HOME ?? homedir(), '.kube', 'config')];
  return candidates.filter((file) => existsSync(file));
}

/** The one kubeconfig that a flag or the environment names, which another shell's kubectl may not use. */
export function namedKubeconfig(explicit: string | undefined, env: Environment = process.env): string | undefined {
  const [file, another] = explicit || env.KUBECONFIG ? filesToRead(explicit, env) : [];
  return file && !another ? path.resolve(file) : undefined;
}

/** The first file to define a name wins, and paths are relative to that file. */
function lookUp(files: File[], section: 'cluster' | 'user' | 'context', name: unknown) {
  for (const file of files) {
    const entry = file[`${section}s`]?.find((candidate) => candidate.name === String(name));
    const resolve = (relative?: string) => relative && path.resolve(path.dirname(file.path), relative);
    if (entry) return { values: entry[section] ?? {}, resolve };
  }
  return undefined;
}

/** A header's value is sent as UTF-8, and the key of an extra is percent-encoded. */
function impersonationOf(values: Record<string, unknown>): Record<string, string[]> {
  const extras = Object.entries(values['as-user-extra'] ?? {}).map(([key, value]): [string, unknown] => [
    `Extra-${encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29')}`,
    value,
  ]);
  const all = Object.entries({ User: values.as, Uid: values['as-uid'], Group: values['as-groups'] }).concat(extras);
  return Object.fromEntries(
    all.flatMap(([name, value]) => {
      const texts = [value || []].flat().map((each) => Buffer.from(String(each)).toString('latin1'));
      return texts.length > 0 ? [[`Impersonate-${name}`, texts]] : [];
    }),
  );
}

/** What `provideClusterInfo` tells a plugin. */
function clusterInfoOf(cluster: Cluster, values: Record<string, unknown>): object {
  const { caData, caFile } = cluster;
  const extensions: { name?: string; extension?: unknown }[] = Array.isArray(values.extensions)
    ? values.extensions
    : [];
  return {
    server: values.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': values['insecure-skip-tls-verify'] || undefined,
    'certificate-authority-data': caData ?? (caFile && existsSync(caFile) ? readFileSync(caFile, 'base64') : undefined),
    'proxy-url': values['proxy-url'],
    'disable-compression': values['disable-compression'] || undefined,
    config: extensions.find((each) => each?.name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}

function userOf(files: File[], name: string | undefined, clusterInfo: () => object): Target['user'] {
  if (!name) return { name: 'anonymous' };
  const entry = lookUp(files, 'user', name);
  if (!entry) throw new InputError(`The kubeconfig has no user "${name}", which its context names.`);
  const { values, resolve } = entry;
  const user = {
    name,
    token: values.token || undefined,
    tokenFile: resolve(values.tokenFile),
    username: values.username,
    password: values.password,
    impersonation: impersonationOf(values),
    certData: values['client-certificate-data'],
    certFile: resolve(values['client-certificate']),
    keyData: values['client-key-data'],
    keyFile: resolve(values['client-key']),
    authProvider: values['auth-provider'],
  };
  // As in kubectl, a credential that is given outright is used, and the plugin is not run.
  if (!values.exec || user.token || user.tokenFile || user.username || user.certData || user.certFile) return user;
  const { data: exec, error } = execSchema.safeParse(values.exec);
  if (!exec) {
    const where = ['exec', ...(error.issues[0]?.path ?? [])].join('.');
    throw new InputError(`The kubeconfig's user "${name}" has an unusable ${where}: ${error.issues[0]?.message}.`);
  }
  const command = (/[\\/]/.test(exec.command) && resolve(exec.command)) || exec.command;
  return { ...user, plugin: { ...exec, command, cluster: exec.provideClusterInfo ? clusterInfo() : undefined } };
}

function inCluster(env: Environment): Target | undefined {
  const {
    KUBERNETES_SERVICE_HOST: host,
    KUBERNETES_SERVICE_PORT: port = '443',
    OPVITALS_SERVICE_ACCOUNT_DIR: dir = ACCOUNT_DIR,
  } = env;
  if (!host || !existsSync(`${dir}/token`)) return undefined;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    files: [],
    namespace: existsSync(`${dir}/namespace`) ? readFileSync(`${dir}/namespace`, 'utf8').trim() : 'default',
    cluster: { name: 'in-cluster', server, caFile: `${dir}/ca.crt`, skipTLSVerify: false },
    user: { name: 'in-cluster', tokenFile: `${dir}/token` },
  };
}

/** Undefined only where there is no kubeconfig at all. One that exists but cannot be used is an error. */
export function resolveTarget(
  options: { kubeconfig?: string; context?: string },
  env: Environment = process.env,
): Target | undefined {
  const files = filesToRead(options.kubeconfig, env).map(readFile);
  if (files.length === 0) {
    if (options.context)
      throw new InputError(`There is no kubeconfig in which to look for context "${options.context}".`);
    return inCluster(env);
  }
  const where = files.map((file) => file.path).join(', ');
  const known = files.flatMap((file) => file.contexts ?? []).map(({ name }) => name);
  const choices = known.length > 0 ? `Choose one with --context: ${listOf(known, 8)}.` : 'It defines no context.';
  const name =
    options.context ?? files.map((file) => file['current-context']).find((current) => current && current !== 'null');
  if (!name) throw new InputError(`Kubeconfig ${where} has no current context. ${choices}`);
  const context = lookUp(files, 'context', name)?.values;
  if (!context) throw new InputError(`Kubeconfig ${where} has no context "${name}". ${choices}`);
  const cluster = lookUp(files, 'cluster', context.cluster);
  const address = String(cluster?.values.server ?? '').replace(/\/$/, '');
  const server = address.includes('://') ? address : `https://${address}`;
  if (!cluster || !URL.canParse(server)) {
    throw new InputError(
      `Kubeconfig ${where} has no usable server for cluster "${context.cluster}" of context "${name}".`,
    );
  }
  const proxyUrl = cluster.values['proxy-url'] || proxyFromEnvironment(new URL(server), env);
  if (proxyUrl && !isProxyUrl(proxyUrl)) {
    const setting = cluster.values['proxy-url']
      ? 'proxy-url'
      : `${new URL(server).protocol.slice(0, -1).toUpperCase()}_PROXY`;
    throw new InputError(`The ${setting} of context "${name}" is not an http, https or socks5 URL.`);
  }
  const resolved: Cluster = {
    name: String(context.cluster),
    server,
    caData: cluster.values['certificate-authority-data'],
    caFile: cluster.resolve(cluster.values['certificate-authority']),
    // client-node refuses plain HTTP, as `kubectl proxy` serves it, without this.
    skipTLSVerify: cluster.values['insecure-skip-tls-verify'] === true || server.startsWith('http:'),
    tlsServerName: cluster.values['tls-server-name'],
    proxyUrl,
  };
  return {
    context: name,
    namespace: context.namespace ?? 'default',
    user: userOf(files, context.user, () => clusterInfoOf(resolved, cluster.values)),
    cluster: resolved,
    files: files.map((file) => file.path),
    reload: () => resolveTarget({ ...options, context: name }, env),
  };
}

export function contextNames(kubeconfig?: string, env: Environment = process.env): string[] {
  const contexts = filesToRead(kubeconfig, env).flatMap((file) => readFile(file).contexts ?? []);
  return [...new Set(contexts.map(({ name }) => name))];
}
