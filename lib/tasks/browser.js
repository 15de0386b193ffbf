import { existsSync } from 'node:fs';
import path from 'node:path';
import { fail, run } from './run.js';

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

/** The Chromium to test in. Undefined leaves Playwright to use its own. */
export function findChromium() {
  return process.env.CHROMIUM_PATH ?? onPath('chromium', 'chromium-browser', 'google-chrome');
}

export function installChromium() {
  if (findChromium()) return;
  console.error('Installing Chromium…');
  if (onPath('apt-get') && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], env);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], env);
  }
  if (findChromium() || run(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', 'chromium'])) return;
  fail('The browser tests need Chromium. Put it on PATH, or set CHROMIUM_PATH.');
}
