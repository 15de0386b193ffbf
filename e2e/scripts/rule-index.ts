import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../../lib/rules', import.meta.url));

export const RULE_INDEX = `${FOLDER}/index.ts`;

/** Each rule's code is its path. Files that start with `_` are shared by the rules beside them. */
export function codesOnDisk(): string[] {
  const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' });
  return files.flatMap((file) => /^([a-z]+\/[a-z][a-z-]*)\.ts$/.exec(file.replaceAll('\\', '/'))?.[1] ?? []).sort();
}

/** The list is written out because neither Next.js nor esbuild can import a folder. */
export function ruleIndex(): string {
  const nameOf = (code: string) => code.replace(/[/-](\w)/g, (_, letter) => letter.toUpperCase());
  const codes = codesOnDisk();
  return [
    '// Written by `npm run docs`. Do not edit.',
    ...codes.map((code) => `import ${nameOf(code)} from './${code}';`),
    '',
    'export const RULES = [',
    ...codes.map((code) => `  ${nameOf(code)},`),
    '];',
    '',
  ].join('\n');
}
