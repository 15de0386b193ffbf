import { Command } from 'commander';
import { clusterListSchema } from '@/lib/report/schema';
import { localPart, urls } from '@/lib/report/urls';
import { InputError } from '@/lib/text/input-error';
import { SECOND } from '@/lib/text/time';
import { serve } from './serve';
import { type ServeFlags, userDataDir, withServeFlags } from './serve-options';
import { print, tell } from './terminal';

const ask = (url: string) => fetch(url, { signal: AbortSignal.timeout(3 * SECOND), redirect: 'error' });

/** Undefined if no instance runs here. Otherwise, whether it has the cluster under that id or an alias. */
async function isServedAt(origin: string, clusterId?: string, alias?: string): Promise<boolean | undefined> {
  try {
    clusterListSchema.parse(await (await ask(origin + urls.clusters())).json());
    if (!clusterId) return true;
    const reply = await ask(origin + urls.api(clusterId, 'report', { alias }));
    await reply.body?.cancel();
    return reply.ok;
  } catch {
    return undefined;
  }
}

async function addressFor(page: string, flags: ServeFlags): Promise<string> {
  const clusterId = /^\/c\/([^/?]+)/.exec(page)?.[1];
  const linkAlias = new URL(page, 'http://localhost').searchParams.get('alias') ?? undefined;
  const origin = `http://${flags.host.includes(':') ? `[${flags.host}]` : flags.host}:${flags.port}`;
  const isServed = flags.port === 0 ? undefined : await isServedAt(origin, clusterId, linkAlias);
  if (isServed) return origin;

  const isRunning = isServed !== undefined;
  const isChosen = flags.from !== undefined || flags.demo || flags.context || flags.allContexts;
  const { contextOfCluster } = await import('@/lib/monitor/fleet');
  const where = { kubeconfig: flags.kubeconfig, linkAlias, dataDir: flags.dataDir ?? userDataDir() };
  const context = clusterId && !isChosen ? await contextOfCluster(clusterId, where) : undefined;
  if (!context && !isChosen) {
    tell(`No context here leads to cluster ${clusterId}. The page says what to ask its sender for.`);
    if (isRunning) return origin;
  }
  return serve({ ...flags, port: isRunning ? 0 : flags.port, context: context ? [context] : flags.context });
}

/** Only the path and query of the link are used. Its host is never contacted. */
async function open(link: string, flags: ServeFlags): Promise<void> {
  const page = localPart(link);
  if (!page) throw new InputError(`${link} is not a link to an opvitals page, which has /c/<cluster id> in its path.`);
  const url = (await addressFor(page, flags)) + page;
  await print(`${url}\n`);
  if (process.stdout.isTTY) await import('open').then(({ default: browse }) => browse(url)).catch(() => {});
}

export const openCommand = withServeFlags(new Command('open'))
  .description("show a colleague's link here, starting the dashboard if need be")
  .argument('<url>', 'a link from any opvitals, on any host and port')
  .action(open);
