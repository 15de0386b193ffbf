import { type Command, InvalidArgumentError, Option } from 'commander';
import { ConfigFile } from '@/lib/config/file';
import type { SourceOptions } from '@/lib/monitor/source';
import { unique } from '@/lib/text/collections';
import { readTextFile } from '@/lib/text/decode';
import { InputError } from '@/lib/text/input-error';
import { parseDuration, toIso } from '@/lib/text/time';
import { messageOf } from '@/lib/text/words';
import { showProgress } from './terminal';
import { tuneForReading } from './v8';

export interface SourceFlags {
  kubeconfig?: string;
  context?: string[];
  allContexts?: boolean;
  namespace?: string[];
  from?: string;
  demo?: boolean;
  now?: string;
  grace?: number;
  probes?: boolean;
  config?: string;
}

/** A flag with its `OPVITALS_*` variable. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`OPVITALS_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

/** commander takes any set variable as true. Here an empty one is unset, and a switch set to `false` or `0` is off. */
export function dropBlankVariables(program: Command, env: NodeJS.ProcessEnv): void {
  for (const option of program.commands.flatMap(({ options }) => options)) {
    const isOff = option.isBoolean() || option.negate ? /^(|0|false|no|off)$/i : /^$/;
    if (option.envVar && isOff.test(env[option.envVar] ?? 'unset')) delete env[option.envVar];
  }
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('A duration reads like 0s, 90s, 2m or 24h.');
  return ms;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** For a flag that can be repeated, or given a list with commas. */
export function several(text: string, earlier: string[] = []): string[] {
  return unique([...earlier, ...text.split(',').map((item) => item.trim())].filter(Boolean));
}

function namespaces(text: string, earlier?: string[]): string[] {
  const all = several(text, earlier);
  if (all.length > 0 && all.every((name) => /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(name))) return all;
  throw new InvalidArgumentError('A namespace is named with lower-case letters, digits and dashes.');
}

function time(text: string): string {
  const [, date, clock = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:UTC|(Z|[+-]\d\d:?\d\d))?)?$/i.exec(text) ?? [];
  const ms = Date.parse(`${date}T${clock}${zone.toUpperCase()}`);
  if (Number.isNaN(ms))
    throw new InvalidArgumentError('A time reads like 2030-01-31T09:00:00Z, and is UTC unless it says otherwise.');
  return toIso(ms);
}

export function withSourceFlags(command: Command): Command {
  const options = [
    flag('--kubeconfig <file>', 'kubeconfig to use (default: KUBECONFIG, ~/.kube/config, the in-cluster account)'),
    flag('--context <name>', 'context to use; serve takes several').argParser(several),
    flag('--all-contexts', 'serve every context of the kubeconfig'),
    flag('-n, --namespace <name>', 'evaluate only this namespace; repeatable').argParser(namespaces),
    flag('--from <path>', 'read a dump or a snapshot (file, folder or archive; - for stdin) instead of a cluster'),
    flag('--demo', 'read the demo instead of a cluster'),
    flag('--now <time>', 'evaluate as if it were this time').argParser(time),
    flag('--grace <duration>', 'how long a state may last before it is a fault (default: 2m)').argParser(duration),
    flag('--no-probes', 'never connect to a pod, by port-forward or the Service proxy; webhooks are then unknown'),
    flag('--config <file>', 'config file: operators, products, silences and alerts'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Source:'));
  return command;
}

export function readText(file: string, what: string): string {
  try {
    return readTextFile(file);
  } catch (error) {
    throw new InputError(`Cannot read ${what} ${file}: ${messageOf(error)}`);
  }
}

export function sourceFrom(flags: SourceFlags): SourceOptions {
  const { kubeconfig, context: contexts, allContexts, namespace: namespaces, from, demo, now, grace: graceMs } = flags;
  const chosen = [
    from !== undefined && '--from',
    demo && '--demo',
    contexts && '--context',
    allContexts && '--all-contexts',
  ];
  const [first, second] = chosen.filter(Boolean);
  if (second) throw new InputError(`${first} and ${second} each choose what to read. Give only one of them.`);
  const configFile = flags.config === undefined ? undefined : new ConfigFile(flags.config);
  // A dump is read at the speed of the processor, and is small enough as it is.
  if (from === undefined) tuneForReading();
  return {
    kubeconfig,
    contexts,
    allContexts,
    namespaces,
    from,
    demo,
    now,
    graceMs,
    configFile,
    probes: flags.probes,
    onProgress: showProgress,
  };
}
