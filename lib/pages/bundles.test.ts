import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

test('no route bundles a copy of the model, apart from the pages that document the rules', async () => {
  const entryPoints = readdirSync('app', { recursive: true })
    .filter((file) => /(page|layout|route)\.tsx?$/.test(file) && !file.startsWith('codes'))
    .map((file) => `app/${file}`);
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    packages: 'external',
    external: ['*.css'],
    outdir: 'unused',
    write: false,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain('lib/monitor/handoff.ts');
  expect(inputs.filter((file) => /^lib\/(model|engine|discovery|x509)\//.test(file))).toEqual([]);
});
