import { CommanderError } from 'commander';
import { InputError } from '@/lib/text/input-error';
import { dropBlankVariables } from './options';
import { program } from './program';
import { tell } from './terminal';

dropBlankVariables(program, process.env);
// A reader such as `head` may leave early.
process.stdout.on('error', () => {});

// 1 is kept for "something is failing", so that a script never takes our own trouble for the cluster's.
function exitWith(error: unknown): never {
  if (error instanceof InputError) tell(`opvitals: ${error.message}`);
  else if (!(error instanceof CommanderError)) tell(`opvitals: this is a bug: ${(error as Error).stack}`);
  process.exit(error instanceof CommanderError && error.exitCode === 0 ? 0 : 2);
}

process.on('uncaughtException', exitWith);
await program.parseAsync().catch(exitWith);
