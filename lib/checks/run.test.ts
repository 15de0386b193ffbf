import { expect, test } from 'vitest';
import { finish } from '@/lib/text/collections';
import { SIGNALS } from './finding';
import { runChecks } from './run';
import { Fixture } from './testing';

test('a check that throws makes its signal unknown, and the other checks still run', () => {
  const { model } = new Fixture().diagnose();
  const healthy = { checks: [], baseline: () => ({ status: 'healthy', summary: 'fine' }) };
  const throwing = () => {
    throw new Error('boom');
  };
  const signals = {
    ...Object.fromEntries(SIGNALS.map((signal) => [signal, healthy])),
    lease: { ...healthy, checks: [throwing, () => [{ code: 'lease/expired' }]] },
  };
  const { baselines, crashes } = finish(runChecks(model, signals));
  expect([...baselines.values()]).toMatchObject([
    { lease: { status: 'unknown', summary: expect.stringContaining('boom') }, workload: { status: 'healthy' } },
  ]);
  expect([...crashes]).toEqual([['lease', 'boom']]);
  expect(model.drafts).toEqual([{ code: 'lease/expired' }]);
});
