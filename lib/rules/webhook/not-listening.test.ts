import { expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';
import { DEFAULT_CONFIG } from '@/lib/config/schema';
import { readDump } from '@/lib/dump';
import { diagnose } from '@/lib/engine/diagnose';

test.skipIf(!hasSharedData)('a frozen Kueue is restarted, and its Service is left as it is', async () => {
  const snapshot = await readDump(sharedPath('real-operators/kueue/leader-frozen/snapshot-while-ready.json.gz'));
  const { findings } = diagnose(snapshot, { config: DEFAULT_CONFIG, graceMs: 0 }).report;
  const frozen = findings.filter(({ code }) => code === 'webhook/not-listening');
  expect(frozen).not.toEqual([]);
  for (const { object, fix } of frozen) {
    expect(object.kind).toBe('Deployment');
    expect(fix.commands.at(-1)).toMatch(/rollout restart deployment\/kueue-controller-manager$/);
  }
  expect(JSON.stringify(findings.map(({ fix }) => fix))).not.toMatch(/targetPort|patch service/);
});
