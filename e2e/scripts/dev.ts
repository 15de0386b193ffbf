import { createServer } from 'node:http';
import path from 'node:path';
import { Command } from 'commander';
import next from 'next';
import { flag, type SourceFlags, sourceFrom, wholeNumber, withSourceFlags } from '@/lib/cli/options';
import { RunningFleet } from '@/lib/monitor/fleet';
import { handOver } from '@/lib/monitor/handoff';
import * as loaders from '@/lib/pages/loaders';
import { refusalOfStranger, refuse } from '@/lib/server/guard';
import { listen } from '@/lib/server/listen';
import { DAY } from '@/lib/text/time';

// The dashboard from its source, with hot reload. Hot reload needs eval and a WebSocket, which `serve` refuses.

const HOST = '127.0.0.1';

const flags = withSourceFlags(new Command('npm run dev --'))
  .addOption(flag('--port <number>', 'port to listen on').argParser(wholeNumber(0, 65_535)).default(3000))
  .parse()
  .opts<SourceFlags & { port: number }>();
const namesSource = flags.from ?? flags.context ?? flags.allContexts ?? flags.kubeconfig;

const fleet = new RunningFleet();
const source = sourceFrom(namesSource ? flags : { ...flags, demo: true });
await fleet.start({ source, history: { retentionMs: DAY, maxBytes: 2 ** 26 } });

process.env.NEXT_TELEMETRY_DISABLED = '1';
const server = createServer();
const origin = await listen(server, HOST, flags.port, '--port');
const dir = path.resolve(import.meta.dirname, '../..');
const app = next({ dir, dev: true, hostname: HOST, port: Number(new URL(origin).port), httpServer: server });
const ready = app.prepare();
server.on('request', async (request, response) => {
  const refusal = refusalOfStranger(request, []);
  if (refusal) return refuse(response, refusal);
  await ready;
  await handOver({ fleet, loaders }, () => app.getRequestHandler()(request, response));
});
await ready;
console.log(`opvitals is serving its source at ${origin}`);
