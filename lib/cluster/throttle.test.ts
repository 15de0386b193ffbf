import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Throttle } from './throttle';

test('a request waits for the hold in which it began, and not for a later one', async () => {
  const throttle = new Throttle();
  let resume;
  throttle.holdUntil(
    new Promise((resolve) => {
      resume = resolve;
    }),
  );
  const send = vi.fn();
  const sent = throttle.turn().then(send);
  await setImmediate();
  expect(send).not.toHaveBeenCalled();

  throttle.holdUntil(new Promise(() => {}));
  resume();
  await sent;
  expect(send).toHaveBeenCalledOnce();
});
