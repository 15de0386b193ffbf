import { installPackages } from './install.js';
import { become, ROOT } from './run.js';

installPackages();
// Next.js reloads the pages. The engine runs outside it, so a change to that restarts the server.
const watch = ['node_modules/tsx/dist/cli.mjs', 'watch', '--clear-screen=false', '--exclude=dist/**'];
become([...watch, 'e2e/scripts/dev.ts', ...process.argv.slice(2)], ROOT);
