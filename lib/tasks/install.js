import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fail, ROOT, run } from './run.js';

/** @param {string} file */
function readJson(file) {
  const absolute = path.join(ROOT, file);
  return existsSync(absolute) ? JSON.parse(readFileSync(absolute, 'utf8')) : undefined;
}

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json');
  const bundled = readJson('bundled/package.json')?.dependencies;
  const locked = readJson('package-lock.json')?.packages;
  return Object.keys({ ...dependencies, ...bundled, ...devDependencies }).every((name) => {
    const installed = readJson(`node_modules/${name}/package.json`);
    return installed && (!locked || installed.version === locked[`node_modules/${name}`]?.version);
  });
}

export function installPackages() {
  if (isInstalled()) return;
  console.error('Installing packages…');
  // A global install from git would pass its own settings down, and leave out what the build needs.
  const flags = ['--include=dev', '--global=false', '--ignore-scripts', '--no-audit', '--no-fund', '--dry-run=false'];
  // The prefix is relative, because on Windows a shell runs npm, and would split a path at its spaces.
  if (!run('npm', ['ci', '--prefix=.', ...flags])) fail('The packages could not be installed; see above.');
}
