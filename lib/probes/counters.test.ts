import { expect, test } from 'vitest';
import { withSample } from './counters';

/** Whether the hook counts as recovered after samples of `[failures, calls, instance]`. */
function hasRecovered(...readings) {
  const samples = readings.reduce(
    (before, [failures, calls, instance = 'a']) =>
      withSample(before, { at: '', instance, failures: { hook: failures }, calls: { hook: calls } }),
    [],
  );
  return samples.at(-1).recovered.includes('hook');
}

test('one sample cannot tell whether the failures or the answers came last', () => {
  expect(hasRecovered([3, 90])).toBe(false);
  expect(hasRecovered([3, 90], [3, 90])).toBe(false);
});

test('a hook recovers with a call that does not fail, and stays so while it is idle', () => {
  expect(hasRecovered([3, 3], [3, 4])).toBe(true);
  expect(hasRecovered([3, 3], ...Array(50).fill([3, 4]))).toBe(true);
});

test('a new failure undoes that', () => {
  expect(hasRecovered([3, 3], [3, 4], [4, 9])).toBe(false);
});

test("another API server's counts are not compared", () => {
  expect(hasRecovered([3, 3], [3, 9, 'b'])).toBe(false);
});
