import { expect, test } from 'vitest';
import { loadScenarios } from '@/e2e/lab';
import { deprive } from './deprivation';
import { isPass } from './judge';
import { runTrials } from './trial';

const timeout = 12 * 60_000;
const marksOf = (trials) => trials.flatMap(({ marks }) => marks);
const verdictsOf = (trials) => Object.fromEntries(marksOf(trials).map(({ id, verdict }) => [id, verdict]));
/** The founding incidents and the numbered reports. Staging all a second time takes minutes: `npm run score` does that. */
const isCore = ({ area, id }) => area === 'founding' || /-\d\d$/.test(id);

test('every scenario is right in one cluster and with any permission gone; repairs clear it; names do not matter', {
  timeout,
}, async () => {
  const scenarios = await loadScenarios();
  const trials = await runTrials(scenarios, { repair: true });
  expect.soft(marksOf(trials).filter((mark) => !isPass(mark))).toEqual([]);
  expect.soft(marksOf(trials)).toHaveLength(scenarios.length);
  expect.soft(trials.flatMap(({ unrepaired }) => unrepaired)).toEqual([]);
  expect.soft(trials.flatMap(({ staged, diagnosis }) => deprive(staged, diagnosis))).toEqual([]);

  const renamed = await runTrials(scenarios.filter(isCore), { seed: 7 });
  expect.soft(marksOf(renamed)).toHaveLength(6 + 37);
  expect.soft(marksOf(renamed).filter((mark) => !isPass(mark))).toEqual([]);
  expect(verdictsOf(trials)).toMatchObject(verdictsOf(renamed));
});
