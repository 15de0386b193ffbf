import { homedir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import type { ServerOptions } from '@/lib/server/options';
import { DAY } from '@/lib/text/time';
import { duration, flag, type SourceFlags, several, sourceFrom, wholeNumber, withSourceFlags } from './options';
import { print, tell } from './terminal';

export interface ServeFlags extends SourceFlags {
  port: number;
  host: string;
  allowedHost?: string[];
  dataDir?: string;
  retention: number;
  historyMb: number;
}

function userDataDir({ env, platform } = process): string {
  if (platform === 'win32') return path.join(env.LOCALAPPDATA ?? homedir(), 'opvitals');
  const fallback = platform === 'darwin' ? 'Library/Application Support' : '.local/share';
  return path.join(env.XDG_DATA_HOME || path.join(homedir(), fallback), 'opvitals');
}

export function withServeFlags(command: Command): Command {
  const options = [
    flag('--port <number>', 'port to listen on; 0 picks a free one').argParser(wholeNumber(0, 65_535)).default(3000),
    flag('--host <address>', 'address to listen on; beyond loopback it needs authentication').default('127.0.0.1'),
    flag('--allowed-host <name>', 'also answer to this Host; repeatable').argParser(several),
    flag('--data-dir <folder>', "where history is kept (default: the user's data folder)"),
    flag('--retention <duration>', 'how long history is kept')
      .argParser(duration)
      .default(30 * DAY, '30d'),
    flag('--history-mb <number>', 'the most that history may take').argParser(wholeNumber(1, 1e6)).default(256),
  ];
  for (const option of options) command.addOption(option);
  return withSourceFlags(command);
}

function serverOptionsFrom(flags: ServeFlags): ServerOptions {
  const { port, host, allowedHost: allowedHosts = [], dataDir = userDataDir(), retention, historyMb } = flags;
  const history = { dataDir: path.resolve(dataDir), retentionMs: retention, maxBytes: historyMb * 2 ** 20 };
  return { port, host, allowedHosts, history, source: sourceFrom(flags), warn: tell };
}

/** Serves until the process is told to stop. Returns the dashboard's address once it answers. */
export async function serve(flags: ServeFlags): Promise<string> {
  const options = serverOptionsFrom(flags);
  // Loaded only here, so that `check` does not pay for Next.js.
  const { startServer } = await import('@/lib/server');
  const server = await startServer(options);
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      server.stop();
      process.exit(0);
    });
  }
  await print(`opvitals is serving ${server.subject} at ${server.url}\n`);
  return server.url;
}

export const serveCommand = withServeFlags(new Command('serve'))
  .description('serve the dashboard (the default command)')
  .action(async (flags: ServeFlags) => void (await serve(flags)));
