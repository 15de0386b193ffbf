import path from 'node:path';
import { ensureBuild } from './ensure-build.js';
import { become, ROOT } from './run.js';

await ensureBuild();
// Paths in the arguments are relative to where npm was run.
become([path.join(ROOT, 'dist/cli/opvitals.js'), ...process.argv.slice(2)], process.env.INIT_CWD ?? process.cwd());
