import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';
import { diagnose } from '@/lib/engine/diagnose';
import { settingsFrom } from '@/lib/monitor/source';
import { ANSWERS, HARMLESS, MISSED, NAMESPACES } from './answers';
import { flawsOf, ownRoots } from './judge';
import { labelOf, snapshotOf } from './recording';

async function reportOf(state) {
  const settings = settingsFrom(ANSWERS[state]?.isYoung ? { graceMs: 0 } : {});
  return diagnose(await snapshotOf(state), settings).report;
}

const statusesOf = (state, { operators }) =>
  operators.filter(({ namespace }) => NAMESPACES[state.split('/')[0]].test(namespace)).map(({ status }) => status);

describe.skipIf(!hasSharedData)('real operators', () => {
  test('every recorded state is listed here, as its label has it', () => {
    const states = Object.keys(NAMESPACES).flatMap((operator) =>
      readdirSync(sharedPath('real-operators', operator)).map((state) => `${operator}/${state}`),
    );
    const labelled = (faulty) => states.filter((state) => labelOf(state).faulty === faulty).sort();
    expect(labelled(false)).toEqual(HARMLESS.toSorted());
    expect(labelled(true)).toEqual([...Object.keys(ANSWERS), ...MISSED].sort());
  });

  test.each([...HARMLESS, ...MISSED])('%s has a card and no warning', async (state) => {
    const report = await reportOf(state);
    expect(flawsOf(state, report)).toEqual([]);
    expect(statusesOf(state, report)).not.toEqual([]);
  });

  test.each(Object.keys(ANSWERS))('%s gets its cause and a fix, and no other root', async (state) => {
    expect(flawsOf(state, await reportOf(state))).toEqual([]);
  });

  test('two copies of an operator colour both cards', async () => {
    const state = 'scylla-operator/two-copies';
    expect(statusesOf(state, await reportOf(state))).toEqual(['degraded', 'degraded']);
  });

  test.each(['kueue/secret-deleted', 'scylla-operator/secret-key-mismatch'])(
    '%s is a warning while the pods still serve',
    async (state) => {
      expect(ownRoots(state, await reportOf(state)).map(({ severity }) => severity)).toEqual(['warning']);
    },
  );

  test('an InstallPlan that waits for olm-operator is not said to have failed', async () => {
    const { findings } = await reportOf('olm/olm-operator-stopped');
    const plans = findings.filter(({ object }) => object.kind === 'InstallPlan');
    expect(plans.map(({ summary }) => summary)).toEqual([expect.stringContaining('is stuck in Installing')]);
  });
});
