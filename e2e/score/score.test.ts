import { expect, test } from 'vitest';
import { loadScenarios } from '@/e2e/lab';
import { deprive } from './deprivation';
import { isPass } from './judge';
import { runTrials } from './trial';

const timeout = 12 * 60_000;
const marksOf = (trials) => trials.flatMap(({ marks }) => marks);
const verdictsOf = (trials) => Object.fromEntries(marksOf(trials).map(({ id, verdict }) => [id, verdict]));

test('every scenario is right in one cluster, with any permission gone, and under other names; repairs clear it', {
  timeout,
}, async () => {
  const scenarios = await loadScenarios();
  const trials = await runTrials(scenarios, { repair: true });
  expect.soft(marksOf(trials).filter((mark) => !isPass(mark))).toEqual([]);
  expect.soft(marksOf(trials)).toHaveLength(scenarios.length);
  expect.soft(trials.flatMap(({ unrepaired }) => unrepaired)).toEqual([]);
  expect.soft(trials.flatMap(({ staged, diagnosis }) => deprive(staged, diagnosis))).toEqual([]);

  const renamed = await runTrials(scenarios, { seed: 7 });
  expect.soft(marksOf(renamed).filter((mark) => !isPass(mark))).toEqual([]);
  expect(verdictsOf(renamed)).toEqual(verdictsOf(trials));
});
