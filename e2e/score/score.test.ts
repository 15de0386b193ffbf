import { expect, test } from 'vitest';
import { loadScenarios } from '@/e2e/lab';
import { isPass } from './judge';
import { runScenarios } from './run';
import { withoutPermission } from './without-permission';

const timeout = 20 * 60_000;
const marksOf = (runs) => runs.flatMap(({ marks }) => marks);
const verdictsOf = (runs) => Object.fromEntries(marksOf(runs).map(({ id, verdict }) => [id, verdict]));
/** The founding incidents and the numbered reports. Staging all a second time takes minutes: `npm run score` does that. */
const isCore = ({ area, id }) => area === 'founding' || /-\d\d$/.test(id);

test('every scenario is right in one cluster and with any permission gone; repairs clear it; names do not matter', {
  timeout,
}, async () => {
  const scenarios = await loadScenarios();
  const runs = await runScenarios(scenarios, { repair: true });
  expect.soft(marksOf(runs).filter((mark) => !isPass(mark))).toEqual([]);
  expect.soft(marksOf(runs)).toHaveLength(scenarios.length);
  expect.soft(runs.flatMap(({ unrepaired }) => unrepaired)).toEqual([]);
  const own = runs.filter(({ staged }) => !staged[0].area.startsWith('blind'));
  expect.soft(own.flatMap(({ staged, diagnosis }) => withoutPermission(staged, diagnosis))).toEqual([]);

  const renamed = await runScenarios(scenarios.filter(isCore), { seed: 7 });
  expect.soft(marksOf(renamed)).toHaveLength(6 + 37);
  expect.soft(marksOf(renamed).filter((mark) => !isPass(mark))).toEqual([]);
  expect(verdictsOf(runs)).toMatchObject(verdictsOf(renamed));
});
