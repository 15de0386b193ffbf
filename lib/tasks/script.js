import { installPackages } from './install.js';
import { become, ROOT } from './run.js';

installPackages();
become(['--import', 'tsx', ...process.argv.slice(2)], ROOT);
