import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { diagnose } from '@/lib/engine/diagnose';
import { Fixture } from '@/lib/testing';
import { REFUSED } from '@/lib/testing/backends';
import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import { parseSnapshot } from '../dump/snapshot-file';
import { Observer } from './observer';
import { recurrencesAfter } from './recurrences';
import { snapshotFileOf } from './source';

const STEP = 5 * SECOND;

/** Judges the fixture every five seconds as a session does, with `fault` staged whenever `isOn` says so. */
function watch(fault, isOn, duration, { graceMs = 2 * MINUTE, isWhole = () => true } = {}) {
  const start = Date.now();
  let [now, onSince, times] = [start, undefined, 0];
  const observer = new Observer(() => now, true);
  const moments = [];
  for (; now - start < duration; now += STEP) {
    const seconds = (now - start) / SECOND;
    if (isOn(seconds) && !onSince) times += 1;
    onSince = isOn(seconds) ? (onSince ?? now) : undefined;
    const f = Object.assign(new Fixture(), { now, graceMs });
    f.lease.spec.renewTime = toIso(now);
    if (onSince) fault(f, `${(now - onSince) / SECOND}s`, times);
    const { firstSeen, recurrences } = observer.observations();
    f.observations = { firstSeen, recurrences };
    const diagnosis = f.diagnose();
    observer.time(diagnosis.explanation.untimed);
    observer.recurrences = recurrencesAfter(diagnosis, isWhole(seconds));
    const { findings, status } = diagnosis.report;
    const tree = findings
      .map(
        ({ id, severity, causedBy, faultOf, affects }) =>
          `${id} ${severity} < ${causedBy} ${faultOf} ${affects?.count}`,
      )
      .join('\n');
    moments.push({ seconds, tree, status, findings });
    moments.diagnosis = diagnosis;
  }
  return moments;
}

const changesIn = (moments) => moments.filter(({ tree }, index) => tree !== (moments[index - 1]?.tree ?? ''));
const every20s = (until) => (seconds) => seconds < until && seconds % 40 < 20;

const unready = (f, age) => f.down({}, age);
const refusing = (f) => {
  f.answers.handshake = REFUSED;
  f.answers.path = { reached: false, status: 503, detail: 'error trying to reach service: connection refused' };
};
const failing = (f, age) => {
  const condition = { type: 'Ready', status: 'False', reason: 'Failed', message: 'cannot reach the database' };
  f.resource.status.conditions = [{ ...condition, lastTransitionTime: f.ago(age) }];
};

test.each([
  ['a pod', unready, ['workload/not-ready', 'service/no-ready-pod', 'webhook/no-ready-endpoint']],
  ['a resource', failing, ['reconcile/resource-failing']],
])('%s that flips every 20 s is one finding, from the end of the grace until it has stayed well', (_, fault, codes) => {
  const moments = watch(fault, every20s(300), 8 * MINUTE);
  const [opened, closed, ...more] = changesIn(moments);
  expect([opened.seconds, closed.seconds, closed.status, more]).toEqual([120, 415, 'healthy', []]);
  expect(opened.findings.map(({ code }) => code)).toEqual(codes);
  const open = moments.filter(({ tree }) => tree);
  expect(new Set(open.map(({ status, findings }) => `${status} ${findings[0].since}`)).size).toBe(1);
  expect(open.at(-1).findings[0]).toMatchObject({
    summary: expect.stringMatching(/^Flapping, and last seen as follows: (?!Flapping)/),
    evidence: expect.arrayContaining([{ source: 'Watched by opvitals', text: expect.stringContaining('8 times') }]),
  });
});

test('a probe that flips is reported at once, as its pod is old, and from its third time on also in between', () => {
  const changes = changesIn(watch(refusing, every20s(300), 8 * MINUTE));
  expect(changes.map(({ seconds }) => seconds)).toEqual([0, 20, 40, 60, 80, 415]);
  expect(changes[4].findings).toMatchObject([{ code: 'webhook/not-listening' }]);
});

test('a snapshot file that is saved between two flips gives the same findings', () => {
  const { diagnosis } = watch(unready, every20s(300), 150 * SECOND);
  const { findings } = diagnosis.report;
  const snapshot = parseSnapshot(gunzipSync(snapshotFileOf(diagnosis)).toString());
  expect(findings).toHaveLength(3);
  expect(diagnose(snapshot, diagnosis.model.settings).report.findings).toEqual(findings);
});

test.each([
  ['two spells of trouble', unready, (s) => s < 60 || (s > 100 && s < 160)],
  ['a moment of trouble at each resync', failing, (s) => s % 60 === 0],
  ['trouble that is five minutes apart', failing, (s) => s % 300 < 50],
  [
    'a resource that fails for a while after each edit',
    (f, age, times) => {
      failing(f, age);
      f.resource.metadata.generation = times;
      f.resource.status.observedGeneration = times;
    },
    every20s(600),
  ],
])('no flapping: %s', (_, fault, isOn) => {
  expect(changesIn(watch(fault, isOn, 11 * MINUTE))).toEqual([]);
});

test('a problem that is missing only while reads are pending has not been away', () => {
  const isOn = (seconds) => seconds % 40 < 35;
  expect(changesIn(watch(failing, isOn, 4 * MINUTE, { isWhole: isOn }))).toEqual([]);
});

test('a fault that flapped and then stayed is over as soon as it is repaired', () => {
  const moments = watch(failing, (s) => every20s(160)(s) || (s >= 160 && s < 450), 8 * MINUTE);
  expect(changesIn(moments).map(({ seconds }) => seconds)).toEqual([120, 450]);
});

test('with no grace, a report shows each moment as it is', () => {
  const moments = watch(failing, every20s(100), 2 * MINUTE, { graceMs: 0 });
  expect(changesIn(moments).map(({ seconds }) => seconds)).toEqual([0, 20, 40, 60, 80, 100]);
});
