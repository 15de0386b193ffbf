import { expect, test } from 'vitest';
import { pathsOf } from './field';

const RESOURCE = {
  metadata: { labels: { config: 'x' } },
  spec: {
    config: { maxclients: 1000, policy: 'none' },
    endpoints: [{ labels: ['a'] }, { labels: '[a, b]' }],
    port: null,
  },
};

test.each([
  [{ field: 'labels', found: 'string', orEntries: false }, ['spec.endpoints[1].labels']],
  [{ field: 'Config', found: 'number', orEntries: true }, ['spec.config.maxclients']],
  [{ field: 'config', found: 'string', orEntries: false }, []],
  [{ field: 'port', found: 'object', orEntries: true }, []],
])('%j is found at %j', (query, paths) => {
  expect([...pathsOf(RESOURCE, query)]).toEqual(paths);
});
