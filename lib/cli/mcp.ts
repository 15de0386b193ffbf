import { Command } from 'commander';
import { isRecording, kubeconfigOf, reserveStdin, targetsOf } from '@/lib/monitor/source';
import { InputError } from '@/lib/text/input-error';
import { DAY } from '@/lib/text/time';
import { type SourceFlags, sourceFrom, withSourceFlags } from './options';

async function mcp(flags: SourceFlags): Promise<void> {
  const source = sourceFrom(flags);
  if (source.from === '-') throw new InputError('mcp talks on stdin, so it cannot read a dump from there.');
  if (!isRecording(source) && !source.allContexts && targetsOf(source).length === 0) {
    throw new InputError('No kubeconfig was found. Name one with --kubeconfig, or use --from or --demo.');
  }
  reserveStdin();
  const [{ RunningFleet }, { serveMcp }] = await Promise.all([
    import('@/lib/monitor/fleet'),
    import('@/lib/server/mcp'),
  ]);
  const fleet = new RunningFleet();
  await fleet.start({ source, history: { retentionMs: DAY, maxBytes: 16 * 2 ** 20 } });
  process.stdin.once('end', () => fleet.stop());
  await serveMcp(fleet, kubeconfigOf(source));
}

export const mcpCommand = withSourceFlags(new Command('mcp'))
  .description('answer an MCP client on stdin and stdout; its tools only read')
  .action(mcp);
