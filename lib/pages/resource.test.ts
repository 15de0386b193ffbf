import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { lacksStorageClass } from '@/lib/testing/applications';
import { reports } from '@/lib/testing/resources';
import { resourcePage } from './resource';

async function answerAfter(change) {
  const f = new Fixture();
  change(f);
  const why = async (asked) => Object.assign(f, { asked }).diagnose().answer;
  const source = { diagnosis: f.diagnose(), why, watchedChanges: () => [] };
  return (await resourcePage(source, { type: 'widget', namespace: 'widgets', name: 'first' })).answer;
}

test.each([
  ['an object at the end of its chain', lacksStorageClass, 'reconcile/object-missing'],
  ['its own status', reports('size must be odd'), 'reconcile/resource-failing'],
  ['a status that a headline cuts short', reports('size must be odd '.repeat(6)), 'reconcile/resource-failing'],
  ['its operator', (f) => f.crashLoop(), 'workload/crash-loop'],
])("the answer takes the place of its cause's headline: %s", async (_, change, code) => {
  expect((await answerAfter(change)).cause).toContain(code);
});

test('the answer for a ready resource has no cause', async () => {
  expect(await answerAfter(() => {})).toEqual({ line: expect.stringContaining('The operator is healthy.') });
});
