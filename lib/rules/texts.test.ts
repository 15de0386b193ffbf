import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';

const cases = Object.values(import.meta.glob('./**/*.cases.ts', { eager: true }))
  .flatMap((module) => module.default)
  .filter(({ text }) => text);

/** What the reference sets in code font with a space in it, and is no error: good news, requests, and log formats. */
const NO_ERROR = [
  /^attempting to acquire|^successfully acquired|^<identity> |^Trying to become|^Became the leader|^Starting workers/,
  /^Local APIServices|^all checks passed|^Updated current TLS|^Loaded a new cert/,
  /^GET |^Accept: |^watch=|^\{type|^X509Certificate/,
  /^<L>|^<yyyy|^time=/,
  /^[\w./<>-]+: "?[\w<>/]+"?$/,
];

function errorsIn(reference) {
  const spans = [...reference.matchAll(/`([^`\n]+)`/g)].map(([, span]) => span.trim());
  return [...new Set(spans)].filter((span) => /\S \S/.test(span) && !NO_ERROR.some((pattern) => pattern.test(span)));
}

/** `<x>` and `...` stand for anything. */
function asPattern(template) {
  const literals = template.split(/<[^>]+>| ?\.\.\. ?/).map((part) => part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  return new RegExp(literals.join('.*'));
}

test('each reading is in our own words, and not found in the error that it reads', () => {
  expect(cases.filter(({ text, expected }) => expected?.summary?.test(text)).map(({ text }) => text)).toEqual([]);
});

test.skipIf(!hasSharedData)('every error text in the domain reference has a case', () => {
  const errors = errorsIn(readFileSync(sharedPath('domain.md'), 'utf8'));
  expect(errors.length).toBeGreaterThan(100);
  expect(errors.filter((error) => !cases.some(({ text }) => asPattern(error).test(text)))).toEqual([]);
});
