import { rmSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './run.js';

/** Bundles the command line: loaded module by module, client-node alone takes longer than a small check. */
export async function bundleCommandLine() {
  const outdir = path.join(ROOT, 'dist/cli');
  const { build } = await import('esbuild');
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: { opvitals: 'lib/cli/main.ts' },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['next', 'libsql', 'open'],
    minifyWhitespace: true,
    logLevel: 'warning',
    banner: {
      js: "#!/usr/bin/env node\nimport { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  });
}
