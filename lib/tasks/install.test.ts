import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '@/e2e/dump/files';

test('packages are installed through a shell, as on Windows, under a path with a space', () => {
  const home = folderOf({
    'My Projects/package.json': { type: 'module', dependencies: { own: 'file:own' } },
    'My Projects/own/package.json': { name: 'own', version: '1.0.0' },
  });
  const cwd = path.join(home, 'My Projects');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    comspec: '/bin/sh',
  };
  cpSync(import.meta.dirname, path.join(cwd, 'lib/tasks'), { recursive: true });
  execFileSync('npm', ['install', '--package-lock-only'], { cwd, env });
  const script = `const { installPackages } = await import('./lib/tasks/install.js');
    Object.defineProperty(process, 'platform', { value: 'win32' });
    installPackages();`;
  execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd, env, stdio: 'pipe' });
  expect(existsSync(path.join(cwd, 'node_modules/own/package.json'))).toBe(true);
});
