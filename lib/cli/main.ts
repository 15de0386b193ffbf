import { Command, CommanderError } from 'commander';
import { InputError } from '@/lib/text/input-error';
import manifest from '@/package.json';
import { checkCommand } from './check';
import { mcpCommand } from './mcp';
import { openCommand } from './open';
import { dropBlankVariables } from './options';
import { rbacCommand } from './rbac';
import { serveCommand } from './serve';
import { snapshotCommand } from './snapshot';
import { tell } from './terminal';

const program = new Command('opvitals').description(manifest.description).version(manifest.version);
program.addCommand(serveCommand, { isDefault: true });
for (const command of [checkCommand, snapshotCommand, openCommand, rbacCommand, mcpCommand])
  program.addCommand(command);
for (const command of [program, ...program.commands]) command.exitOverride();
// Words that are no command land in the default one.
serveCommand.configureOutput({
  outputError: (text, write) =>
    write(
      text.includes('too many arguments')
        ? `error: unknown command '${serveCommand.args[0]}'; see opvitals --help\n`
        : text,
    ),
});
dropBlankVariables(program, process.env);

// A reader such as `head` may leave early.
process.stdout.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof InputError) tell(`opvitals: ${error.message}`);
  else if (!(error instanceof CommanderError)) tell(`opvitals: this is a bug: ${(error as Error).stack}`);
  // 1 is kept for "something is failing", so that a script never takes our own trouble for the cluster's.
  process.exit(error instanceof CommanderError && error.exitCode === 0 ? 0 : 2);
}
