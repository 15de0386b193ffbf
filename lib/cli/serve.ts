import { Command } from 'commander';
import { type ServeFlags, serverOptionsFrom, withServeFlags } from './serve-options';
import { print } from './terminal';

/** Serves until the process is told to stop. Returns the dashboard's address once it answers. */
export async function serve(flags: ServeFlags): Promise<string> {
  const options = serverOptionsFrom(flags);
  // Loaded only here, so that `check` does not pay for Next.js.
  const { startServer } = await import('@/lib/server');
  const { url, opsUrl, subject, stop } = await startServer(options);
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      stop();
      process.exit(0);
    });
  }
  await print(`opvitals is serving ${subject} at ${url}\n${opsUrl ? `Health and metrics are at ${opsUrl}\n` : ''}`);
  return url;
}

export const serveCommand = withServeFlags(new Command('serve'))
  .description('serve the dashboard (the default command)')
  .action(async (flags: ServeFlags) => void (await serve(flags)));
