import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '@/e2e/product/run';

test('every library that the product imports counts as production code, which `npm audit --omit=dev` covers', async () => {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['lib/cli/main.ts', 'app/**/*.tsx', 'app/**/route.ts'],
    bundle: true,
    packages: 'external',
    loader: { '.css': 'empty' },
    platform: 'node',
    format: 'esm',
    outdir: 'dist/unwritten',
    write: false,
    metafile: true,
  });
  const names = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.filter((each) => each.external && !isBuiltin(each.path)))
    .map((each) => /^(@[^/]+\/)?[^/]+/.exec(each.path)[0]);
  const { packages } = JSON.parse(readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8'));
  const declared = { ...packages[''].dependencies, ...packages.bundled.dependencies };
  expect(names).toEqual(expect.arrayContaining(['js-yaml', 'recharts']));
  expect(
    [...new Set(names)].filter((name) => !declared[name]),
    'move them with `npm install -w bundled NAME`',
  ).toEqual([]);
});
