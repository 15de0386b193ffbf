import { spawn, spawnSync } from 'node:child_process';
import path from 'node:path';

// The tasks are plain JavaScript with no dependencies, because they run before anything is installed.

export const ROOT = path.resolve(import.meta.dirname, '../..');

/**
 * Runs a command in the checkout, with its output on stderr, and says whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 * @param {{ env?: NodeJS.ProcessEnv, cwd?: string }} [options]
 */
export function run(command, args, options) {
  const shell = process.platform === 'win32' && command === 'npm';
  return spawnSync(command, args, { cwd: ROOT, ...options, shell, stdio: ['ignore', 2, 2] }).status === 0;
}

/**
 * Hands the terminal to a Node.js program, and exits as it does.
 * @param {string[]} args
 * @param {string} cwd
 */
export function become(args, cwd) {
  const child = spawn(process.execPath, args, { cwd, stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`opvitals: ${message}`);
  process.exit(2);
}
