import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js';
import { load } from 'js-yaml';
import * as z from 'zod';
import { readTextFile } from '@/lib/text/decode';
import { InputError } from '@/lib/text/input-error';
import { listOf, messageOf } from '@/lib/text/words';
import { proxyFromEnvironment } from './proxy';

/** One context, resolved as kubectl would. */
export interface Target {
  /** Undefined inside a pod. */
  context?: string;
  namespace: string;
  cluster: Cluster;
  user: User;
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

function userOf(files: File[], name: string | undefined, cluster: Record<string, unknown>): User {
  if (!name) return { name: 'anonymous' };
  const entry = lookUp(files, 'user', name);
  if (!entry) throw new InputError(`The kubeconfig has no user "${name}", which its context names.`);
  const { values, resolve } = entry;
  const { exec, tokenFile } = values;
  const spec = { interactive: false, ...(exec?.provideClusterInfo ? { cluster } : {}) };
  const execInfo = JSON.stringify({ apiVersion: exec?.apiVersion, kind: 'ExecCredential', spec });
  return {
    name,
    token: values.token,
    username: values.username,
    password: values.password,
    impersonateUser: values.as,
    certData: values['client-certificate-data'],
    certFile: resolve(values['client-certificate']),
    keyData: values['client-key-data'],
    keyFile: resolve(values['client-key']),
    authProvider: tokenFile
      ? { name: 'tokenFile', config: { tokenFile: resolve(tokenFile) } }
      : values['auth-provider'],
    exec: exec && {
      ...exec,
      args: exec.args ?? [],
      command: /[\\/]/.test(exec.command) ? resolve(exec.command) : exec.command,
      env: [...(exec.env ?? []), { name: 'KUBERNETES_EXEC_INFO', value: execInfo }],
    },
  };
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
    namespace: existsSync(`${dir}/namespace`) ? readFileSync(`${dir}/namespace`, 'utf8').trim() : 'default',
    cluster: { name: 'in-cluster', server, caFile: `${dir}/ca.crt`, skipTLSVerify: false },
    user: { name: 'in-cluster', authProvider: { name: 'tokenFile', config: { tokenFile: `${dir}/token` } } },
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
  return {
    context: name,
    namespace: context.namespace ?? 'default',
    user: userOf(files, context.user, cluster.values),
    cluster: {
      name: String(context.cluster),
      server,
      caData: cluster.values['certificate-authority-data'],
      caFile: cluster.resolve(cluster.values['certificate-authority']),
      // client-node refuses plain HTTP, as `kubectl proxy` serves it, without this.
      skipTLSVerify: cluster.values['insecure-skip-tls-verify'] === true || server.startsWith('http:'),
      tlsServerName: cluster.values['tls-server-name'],
      proxyUrl: cluster.values['proxy-url'] ?? proxyFromEnvironment(new URL(server), env),
    },
  };
}

export function contextNames(kubeconfig?: string, env: Environment = process.env): string[] {
  const contexts = filesToRead(kubeconfig, env).flatMap((file) => readFile(file).contexts ?? []);
  return [...new Set(contexts.map(({ name }) => name))];
}
