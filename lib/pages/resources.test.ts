import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { resourcesTab } from './resources';

test('a resource that the log keeps failing on is failing, on its tab and its card, whatever its status says', () => {
  const fixture = new Fixture();
  const stateOfFirst = () => {
    const diagnosis = fixture.diagnose();
    return resourcesTab(diagnosis, diagnosis.model.inventory.operators[0]).rows[0].state;
  };
  expect(stateOfFirst()).toBe('ok');
  fixture.log('{"level":"error","msg":"Reconciler error","namespace":"widgets","name":"first","error":"boom"}', {
    times: 9,
  });
  expect(stateOfFirst()).toBe('failing');
  expect(fixture.diagnose().report.operators[0].resources).toMatchObject({ failing: 1, total: 1 });
});
