import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { coveragePage } from './coverage';

test('a refused GET of an object that no list shows is granted by a rule for its kind', () => {
  const fixture = new Fixture();
  fixture.remove(fixture.service);
  fixture.answers.object = { state: 'forbidden' };
  const diagnosis = fixture.diagnose();
  expect(coveragePage({}, { diagnosis, report: diagnosis.report }).rules).toEqual([
    '- apiGroups: [""]\n  resources: ["services"]\n  verbs: ["get"]',
  ]);
});
