import { afterEach, expect, test, vi } from 'vitest';
import { logProbe } from '@/lib/probes/log';
import { pathProbe } from '@/lib/probes/path';
import { MINUTE } from '@/lib/text/time';
import { ApiError } from './errors';
import { ProbeScheduler } from './scheduler';

afterEach(() => vi.useRealTimers());

test('refused probes get their turn among many that pass, once the permission is granted', async () => {
  vi.useFakeTimers();
  let isGranted = false;
  const client = {
    now: Date.now,
    async text(path) {
      if (path.includes('/proxy') && !isGranted) throw new ApiError(403, 'cannot get resource "services/proxy"');
      return '';
    },
  };
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(`name-${index}`));
  const scheduler = new ProbeScheduler(client, () => {});
  scheduler.request([
    ...many(60, (pod) => logProbe({ namespace: 'a', pod, container: 'manager', previous: false })),
    ...many(20, (service) => pathProbe({ namespace: 'a', service, port: 443 })),
  ]);
  scheduler.startPolling(() => false);
  const refused = () => Object.values(scheduler.results()).filter(({ read }) => read.state === 'forbidden').length;
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  expect(refused()).toBe(20);
  isGranted = true;
  await vi.advanceTimersByTimeAsync(4 * MINUTE);
  scheduler.stop();
  expect(refused()).toBe(0);
});
