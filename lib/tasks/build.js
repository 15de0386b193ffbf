import { ensureBuild } from './ensure-build.js';
import { ROOT } from './run.js';

// npm runs `prepare` for a pack and for an install from git, which need the build, and also for a plain install in the
// checkout, which does not. Only an install from git has pacote's variable.
const { npm_lifecycle_event: event, npm_command: command = '', INIT_CWD: startedIn = '' } = process.env;
const isPlainInstall = /^(ci|install)$/.test(command) && startedIn.startsWith(ROOT) && !process.env._PACOTE_NO_PREPARE_;

if (event !== 'prepare' || !isPlainInstall) await ensureBuild();
