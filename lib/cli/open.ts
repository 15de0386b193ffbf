import { Command } from 'commander';
import { clusterListSchema } from '@/lib/report/schema';
import { localPart, urls } from '@/lib/report/urls';
import { InputError } from '@/lib/text/input-error';
import { SECOND } from '@/lib/text/time';
import { serve } from './serve';
import { type ServeFlags, withServeFlags } from './serve-options';
import { print, tell } from './terminal';

/** The clusters of an instance that already runs here, if one does. */
async function clustersAt(origin: string): Promise<string[] | undefined> {
  try {
    const reply = await fetch(origin + urls.clusters(), { signal: AbortSignal.timeout(3 * SECOND), redirect: 'error' });
    return clusterListSchema.parse(await reply.json()).clusters.map(({ id }) => id);
  } catch {
    return undefined;
  }
}

async function addressFor(clusterId: string | undefined, flags: ServeFlags): Promise<string> {
  const origin = `http://${flags.host.includes(':') ? `[${flags.host}]` : flags.host}:${flags.port}`;
  const served = flags.port === 0 ? undefined : await clustersAt(origin);
  if (served && (!clusterId || served.includes(clusterId))) return origin;

  const isChosen = flags.from !== undefined || flags.demo || flags.context || flags.allContexts;
  const { contextOfCluster } = await import('@/lib/monitor/fleet');
  const context = clusterId && !isChosen ? await contextOfCluster(clusterId, flags.kubeconfig) : undefined;
  if (!context && !isChosen) {
    tell(`No context here leads to cluster ${clusterId}. The page says what to ask its sender for.`);
    if (served) return origin;
  }
  return serve({ ...flags, port: served ? 0 : flags.port, context: context ? [context] : flags.context });
}

/** Only the path and query of the link are used. Its host is never contacted. */
async function open(link: string, flags: ServeFlags): Promise<void> {
  const page = localPart(link);
  if (!page) throw new InputError(`${link} is not a link to an opvitals page, which has /c/<cluster id> in its path.`);
  const url = (await addressFor(/^\/c\/([^/?]+)/.exec(page)?.[1], flags)) + page;
  await print(`${url}\n`);
  if (process.stdout.isTTY) await import('open').then(({ default: browse }) => browse(url)).catch(() => {});
}

export const openCommand = withServeFlags(new Command('open'))
  .description("show a colleague's link here, starting the dashboard if need be")
  .argument('<url>', 'a link from any opvitals, on any host and port')
  .action(open);
