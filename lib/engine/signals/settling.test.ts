import { expect, test } from 'vitest';
import { reportFails } from '@/lib/report/threshold';
import { Fixture } from '@/lib/testing';
import { renewed, watched } from '@/lib/testing/leases';
import { addReplica } from '@/lib/testing/pods';

function expectSettling(fixture, signal, summary) {
  const { report } = fixture.diagnose();
  expect(report.findings).toEqual([]);
  expect(report.operators[0].signals[signal]).toMatchObject({
    status: 'unknown',
    settling: true,
    summary: expect.stringMatching(summary),
  });
  expect([reportFails(report, 'warning'), reportFails(report, 'unknown')]).toEqual([false, true]);
}

test.for([
  ['in one reading', () => {}],
  ['while it is watched', (f) => watched(f, { changedAt: f.ago('2m') })],
  ['when the watch has only just begun', (f) => watched(f, { firstSeen: f.ago('19s') })],
])('a Lease that was last renewed two minutes ago is settling, %s', ([, observe]) => {
  const fixture = new Fixture();
  renewed(fixture, '2m');
  observe(fixture);
  expectSettling(fixture, 'lease', /^Settling.*widget-operator-lock was last renewed/);
});

test('a new pod in ImagePullBackOff beside a ready old one is settling', () => {
  const fixture = new Fixture();
  const started = fixture.ago('40s');
  const waiting = { reason: 'ImagePullBackOff', message: 'Back-off pulling image' };
  const pod = addReplica(fixture, '7c8d9f4b5-q2w4z', {
    phase: 'Pending',
    startTime: started,
    conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: started }],
    containerStatuses: [{ name: 'manager', ready: false, restartCount: 0, state: { waiting } }],
  });
  pod.metadata.creationTimestamp = started;
  expectSettling(fixture, 'workload', /^Settling.*cannot pull image/);
});
