import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fixture } from '@/lib/checks/testing';
import { findCauses } from '.';
import { idOf } from './fault';
import { ancestorsOf } from './graph';

const draft = (name, fields = {}) => ({
  code: 'workload/not-ready',
  object: { kind: 'Pod', name },
  severity: 'warning',
  summary: name,
  evidence: [],
  fix: { summary: '', commands: [] },
  breaks: [name],
  ...fields,
});

function judge(drafts, stage = (_) => {}) {
  const fixture = new Fixture();
  stage(fixture);
  const { model } = fixture.diagnose();
  for (const each of drafts) model.record({ ...each, since: each.since && fixture.ago(each.since) });
  return findCauses(model);
}

const shapeOf = ({ faults }) =>
  Object.fromEntries(faults.map(({ object, causes }) => [object.name, causes.map((cause) => cause.object.name)]));

test('a chain keeps only the nearest cause of each, and unrelated faults stay apart', () => {
  const causes = judge([draft('c', { needs: ['a', 'b'] }), draft('b', { needs: ['a'] }), draft('a'), draft('other')]);
  expect(shapeOf(causes)).toEqual({ a: [], b: ['a'], c: ['b'], other: [] });
});

test('a root is as severe as its worst symptom', () => {
  const { faults } = judge([
    draft('a', { severity: 'info' }),
    draft('b', { needs: ['a'] }),
    draft('c', { needs: ['b'], severity: 'critical' }),
  ]);
  expect(faults.map(({ severity }) => severity)).toEqual(['critical', 'warning', 'critical']);
});

test('a cycle is reported once, as a deadlock at the member that can break it', () => {
  const ifDeadlocked = { code: 'webhook/deadlock', summary: 'deadlock', fix: { summary: '', commands: [] } };
  const causes = judge([
    draft('a', { needs: ['c'] }),
    draft('b', { needs: ['a'], ifDeadlocked }),
    draft('c', { needs: ['b'] }),
  ]);
  expect(shapeOf(causes)).toEqual({ a: ['c'], b: [], c: ['b'] });
  expect(idOf(causes.faults[1])).toBe('webhook/deadlock:Pod/b');
});

test('two drafts with one id become one fault with the evidence of both', () => {
  const evidence = (text) => [{ source: 'log', text }];
  const { faults } = judge([
    draft('a', { evidence: evidence('one') }),
    draft('a', { evidence: evidence('two'), severity: 'critical' }),
  ]);
  expect(faults).toMatchObject([{ severity: 'critical', evidence: [{ text: 'two' }, { text: 'one' }] }]);
});

test('a young state is withheld, unless it belongs to the chain of an old one', () => {
  const [young, old] = [
    { transient: true, since: '30s' },
    { transient: true, since: '10m' },
  ];
  const causes = judge([
    draft('alone', young),
    draft('cause', young),
    draft('old', { ...old, needs: ['cause'] }),
    draft('effect', { ...young, needs: ['old'] }),
  ]);
  expect(shapeOf(causes)).toEqual({ cause: [], old: ['cause'], effect: ['old'] });
  expect(causes.settling.map(({ summary }) => summary)).toEqual(['alone']);
});

test('a mere note does not bring a young effect to light', () => {
  const causes = judge([
    draft('note', { severity: 'info' }),
    draft('effect', { transient: true, since: '5s', needs: ['note'] }),
  ]);
  expect(shapeOf(causes)).toEqual({ note: [] });
});

test('a finding that is only ever a symptom goes with its cause', () => {
  const symptom = draft('symptom', { onlyAsSymptom: true, needs: ['cause'] });
  expect(shapeOf(judge([symptom]))).toEqual({});
  expect(shapeOf(judge([symptom, draft('cause', { transient: true, since: '5s' })]))).toEqual({});
  expect(shapeOf(judge([symptom, draft('cause')]))).toEqual({ cause: [], symptom: ['cause'] });
});

test('a state with no time of its own is likely in one reading, and timed from first sight in a watch', () => {
  const untimed = [draft('a', { transient: true })];
  const watchedFor = (span) => (fixture) => {
    fixture.observations = { firstSeen: { 'workload/not-ready:Pod/a': fixture.ago(span) } };
  };
  expect(judge(untimed).faults).toMatchObject([{ likely: true }]);
  expect(judge(untimed, watchedFor('10s'))).toMatchObject({ faults: [], untimed: ['workload/not-ready:Pod/a'] });
  expect(judge(untimed, watchedFor('3m')).faults).toMatchObject([{ likely: false }]);
});

test('any web of needs ends as the same forest in any order, with every fault under a root', () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const web = fc.tuple(...names.map((name) => fc.subarray(names).map((needs) => draft(name, { needs }))));
  fc.assert(
    fc.property(web, (drafts) => {
      const causes = judge(drafts);
      expect(shapeOf(judge(drafts.toReversed()))).toEqual(shapeOf(causes));
      expect(causes.faults).toHaveLength(names.length);
      for (const fault of causes.faults) expect(ancestorsOf(fault).has(fault)).toBe(false);
    }),
    { seed: 1, numRuns: 40 },
  );
});
