import { Command, InvalidArgumentError } from 'commander';
import { checkOnce, kubeconfigOf } from '@/lib/monitor';
import { reportWithKubeconfig } from '@/lib/report/commands';
import type { Answer } from '@/lib/report/why';
import { renderWhy } from '@/lib/report/why-text';
import { InputError } from '@/lib/text/input-error';
import { flag, type SourceFlags, sourceFrom, withSourceFlags } from './options';
import { hasColour, print } from './terminal';

function kindAndName(text: string): { kind: string; name: string } {
  const [kind, name, ...more] = text.split('/');
  if (kind && name && more.length === 0) return { kind, name };
  throw new InvalidArgumentError('A resource is named as KIND/NAME, such as kafka/orders, and its namespace with -n.');
}

async function why(resource: { kind: string; name: string }, flags: SourceFlags & { output: string }): Promise<void> {
  const [namespace, another] = flags.namespace ?? [];
  if (another) throw new InputError('A resource is in one namespace. Give -n once.');
  const source = { ...sourceFrom(flags), namespaces: undefined, asked: { ...resource, namespace } };
  const { report, answer } = await checkOnce(source);
  if (report.stale && report.cluster.source === 'live')
    throw new InputError(`The connection was lost while reading: ${report.staleReason}.`);
  if (report.loading) throw new InputError('The cluster took too long to read.');
  const found = answer as Answer;
  if ('error' in found) throw new InputError(found.error);
  await print(
    flags.output === 'json'
      ? `${JSON.stringify(found, null, 2)}\n`
      : renderWhy(reportWithKubeconfig(found, kubeconfigOf(source)), { colour: hasColour() }),
  );
  process.exitCode = found.state === 'ready' ? 0 : 1;
}

export const whyCommand = withSourceFlags(new Command('why'))
  .description('say why one custom resource is not ready, and whose fault that is; exit 1 unless it is ready')
  .argument('<kind/name>', 'the resource, with its kind as kubectl takes it', kindAndName)
  .addOption(flag('-o, --output <text|json>', 'format of the answer').choices(['text', 'json']).default('text'))
  .action(why);

for (const option of whyCommand.options)
  if (option.name() === 'namespace')
    option.description = "the resource's namespace; its operator is looked for everywhere";
