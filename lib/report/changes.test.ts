import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { rollOut } from '@/lib/testing/revisions';
import { changesInWords } from './changes';
import { postmortem } from './postmortem';

const object = { kind: 'Deployment', namespace: 'ops', name: 'widgets' };
const at = '2030-01-01T09:00:00Z';
const rollout = { at, object, type: 'rollout', what: 'v0.15.1 → v0.16.0; --concurrent 1 → 8' } as const;
const rbac = {
  at,
  object: { kind: 'Role', name: 'widgets' },
  type: 'edit',
  what: 'RBAC lost list on secrets',
} as const;
const finding = { object, since: '2030-01-01T09:00:15Z', sinceIs: 'exact', changes: [rollout, rbac] } as const;
const line = (fields) => changesInWords({ ...finding, ...fields });

test('words a rollout and what changed with it', () => {
  expect(line({})).toBe('Began 15 s after a rollout: v0.15.1 → v0.16.0; --concurrent 1 → 8; RBAC lost list on secrets');
  expect(line({ changes: [] })).toBeUndefined();
});

test.each([
  [{ sinceIs: 'at-latest' }, 'First seen 15 s after a rollout: '],
  [{ sinceIs: undefined }, 'First seen 15 s after a rollout: '],
  [{ sinceIs: 'at-earliest', since: '2030-01-01T09:03:00Z' }, 'Began at least 3 min after a rollout: '],
  [{ sinceIs: 'at-earliest', since: at }, 'Began after a rollout: '],
  [{ sinceIs: 'at-earliest', since: '2030-01-01T08:00:00Z' }, 'A rollout at 2030-01-01 09:00:00 UTC: '],
  [{ since: at }, 'Began with a rollout: '],
  [{ changes: [{ ...rollout, atIs: 'at-latest' }] }, 'A rollout at 2030-01-01 09:00:00 UTC or earlier: '],
  [{ since: undefined }, 'A rollout at 2030-01-01 09:00:00 UTC: '],
  [{ object: { kind: 'Service', name: 'hook' } }, 'Began 15 s after a rollout of widgets: '],
])('claims no more than is known with %o', (fields, opening) => {
  expect(line(fields)?.slice(0, opening.length)).toBe(opening);
});

test('credits each change to its own writer, and says when the list is cut', () => {
  expect(line({ changes: [{ ...rbac, by: 'helm' }, rollout] })).toBe(
    'Began 15 s after a change: RBAC lost list on secrets (by helm); rollout of widgets: v0.15.1 → v0.16.0; --concurrent 1 → 8',
  );
  expect(changesInWords({ ...finding, changes: [{ ...rbac, by: 'helm' }, rollout] }, 1)).toMatch(/helm\); 1 more$/);
  expect(line({ changes: Array(6).fill({ ...rbac, by: 'helm' }) })).toMatch(/secrets; 2 more \(by helm\)$/);
});

test("a postmortem's timeline has each change of its operator once, also one that came during the fault", () => {
  const f = new Fixture();
  rollOut(f, '11m', () => Object.assign(f.container, { image: 'example.com/widget-operator:1.1.0' }));
  f.crashLoop();
  const { report } = f.diagnose();
  const [{ id, operator, changes }] = report.findings;
  const repair = { ...rbac, at: f.ago('1m'), atIs: 'at-latest', what: 'RBAC gained list on secrets', operator };
  const all = [{ ...changes[0], operator }, repair, { ...rbac, operator: 'other/operator' }];
  const { rows } = postmortem(report, { changes: all, rootId: id }).find(({ header }) => header?.[0] === 'Time');
  expect(rows.map(([, event]) => event).filter((event) => event.startsWith('Changed'))).toEqual([
    'Changed: Rollout of Deployment widgets/widget-operator: 1.0.0 → 1.1.0 (by helm)',
    'Changed by this time: Role widgets: RBAC gained list on secrets',
  ]);
});

test('a postmortem lists what changed before each root that its incident was reported as', () => {
  const f = new Fixture();
  rollOut(f, '11m', () => Object.assign(f.container, { image: 'example.com/widget-operator:1.1.0' }));
  f.crashLoop();
  const { report } = f.diagnose();
  const [crashing] = report.findings;
  const pending = { ...crashing, id: 'pending', changes: undefined };
  const episodes = [
    { finding: pending, from: f.ago('10m'), to: f.ago('1m') },
    { finding: crashing, from: f.ago('1m') },
  ];
  const timeline = { from: f.ago('1h'), to: report.asOf, episodes, rollouts: [], observed: [] };
  const blocks = postmortem(report, { timeline, rootId: crashing.id });
  const changed = blocks[blocks.findIndex(({ text }) => text === 'Changed just before') + 1];
  expect(changed.items).toEqual([expect.stringContaining('1.0.0 → 1.1.0')]);
});
