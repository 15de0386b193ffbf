import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';
import { customResource } from '@/lib/snapshot/schemas/custom';
import { healthOf } from './health';

const project = (status) => customResource.parse({ kind: 'Db', metadata: { name: 'main' }, status });
const reopened = (resource) => customResource.parse(JSON.parse(JSON.stringify(resource)));

/** Conditions, each written as `Type=Status/Reason/year`. */
const has = (...all) => ({
  conditions: all.map((each) => {
    const [type, status, reason, year] = each.split(/[=/]/);
    return { type, status, reason, lastTransitionTime: year && `${year}-01-01T00:00:00Z` };
  }),
});

const CONVENTIONS = {
  failing: {
    'a fault under any name': has('FetchFailed=True'),
    'a qualified type': has('db.Terminal=True'),
    'a denied fault that is False': has('NoErrors=False'),
    'a failure in the reason of a part': has('Ready=True', 'Archiving=False/ArchivingFailed'),
    'a failure in the reason of a True condition': has('Complete=True/JobFailed'),
    'a part that lacks something, where nothing speaks for the whole': has('VolumeReady=False/ClaimNotFound'),
    'not synced, though ready since': has('Synced=False/ReconcileError/2020', 'Ready=True/Available/2021'),
    'a word as the status of a condition': has('Available=Degraded'),
    'conditions keyed by type, with flags': { conditions: { ready: { status: false } } },
    'one parent of two refuses': { parents: [has('Accepted=True'), has('Accepted=False/NotAllowedByListeners')] },
    'a listener beside a good whole': { ...has('Programmed=True'), listeners: [has('Conflicted=True')] },
    'a state under another name': { clusterStatus: 'CreateFailed' },
    'health at depth beside a good phase': { phase: 'Ready', store: { health: 'HEALTH_ERR' } },
    'a colour': { phase: 'Ready', health: 'red' },
    'a sentence for a state': { currentState: 'Credentials are not set properly' },
    'a member, where nothing speaks for the whole': { zones: [{ state: 'Active' }, { state: 'Rejected' }] },
    'an error field': { errorMessage: 'no such bucket' },
    'an error object': { readyToUse: false, error: { message: 'no such bucket' } },
    'a list of errors': { validationErrors: ['no such bucket'] },
    'a count of failures': { failedNodes: 2 },
    'a flag': { healthy: false },
    'only an explanation': { state: 7, reason: 'the route was rejected' },
    'stopped by a failure': { phase: 'Stopped', ...has('Ready=False/StartFailed') },
  },
  ok: {
    'a fault that is False': has('Degraded=False'),
    'a nested fault that is False': { zones: [has('Failed=False')] },
    'a fault that Ready has outdated': has('InstallFailed=True//2020', 'Ready=True//2021'),
    'a good type with a bad word in it': has('FailureDomainsReady=True'),
    'an optional part that is off': has('Ready=True', 'BackupReady=False/BucketNotFound'),
    advice: has('Ready=True', 'Warning=True/InvalidField', 'Upgradeable=False/CheckFailed'),
    'parents that accept': { parents: [has('Accepted=True', 'ResolvedRefs=True')] },
    stopped: { printableStatus: 'Stopped', ...has('Ready=False/NoInstance') },
    suspended: has('Available=False/NoPods', 'Suspended=True'),
    finished: { phase: 'Succeeded', ...has('Ready=False/PodTerminating') },
    'a rollout that waits for a person': { rolloutStatus: { stepState: 'StepPaused' }, ...has('Progressing=True') },
    'a failed member of a running whole': { jobState: { state: 'RUNNING' }, workers: [{ state: 'FAILED' }] },
    'old errors and tallies': { phase: 'Running', lastError: 'timeout', failedRuns: 3, errors: 2 },
    'a failure in the history': { ready: true, history: [{ status: 'Failed' }] },
    'empty errors': { status: 'Active', error: '', errors: [], failureMessage: 'none' },
    'a denied fault in a state': { status: 'Synced with no errors' },
    'all are ready': { replicas: 3, readyReplicas: 3 },
  },
  progressing: {
    'a busy state under another name': { updateStatus: 'expanding' },
    'a parent that has not decided': { parents: [has('Accepted=Unknown/Pending')] },
    'fewer ready than wanted': { replicas: 3, readyReplicas: 1 },
    'not ready yet': { ready: false },
  },
  unknown: {
    'a word that is not known': { phase: 'Marinating' },
    'a failover, which is no failure': { phase: 'Failing over' },
    'a number for a state': { state: 2 },
    'only data': { endpoint: 'db.example.com:5432' },
    'one part ready and one not': has('NetworkReady=True', 'StorageReady=False'),
  },
};

describe.for(Object.entries(CONVENTIONS))('%s', ([state, cases]) => {
  test.for(Object.entries(cases))('%s', ([, status]) => {
    const resource = project(status);
    expect(healthOf(resource).state).toBe(state);
    expect(healthOf(reopened(resource))).toEqual(healthOf(resource));
  });
});

test('a nested condition is quoted with its place, its time and its message', () => {
  const condition = { ...has('ResolvedRefs=False/BackendNotFound/2020').conditions[0], message: 'no Service web' };
  expect(healthOf(project({ parents: [has('Accepted=True'), { conditions: [condition] }] }))).toEqual({
    state: 'failing',
    detail: 'parents[1]: ResolvedRefs=False (BackendNotFound): no Service web',
    since: '2020-01-01T00:00:00Z',
    messages: ['no Service web'],
  });
});

test('a ready resource keeps nothing more, or shares what it keeps', () => {
  const more = { syncStatus: 'Synced', mode: 'Primary', replicas: 3, readyReplicas: 3, nodes: [has('Ready=True')] };
  expect(project({ ...has('Ready=True'), ...more })).toEqual(project(has('Ready=True')));
  expect(project({ phase: 'Running', ...more })).toEqual(project({ phase: 'Running' }));
  expect(project(more).status).toBe(project({ ...more, mode: 'Replica' }).status);
});

test('credentials are masked or left out, wherever in a status they stand', () => {
  const text = 'cannot connect to postgres://app:swordfish@db/app';
  const nested = { conditions: [{ type: 'Ready', status: 'False', reason: text, message: text }] };
  const status = { error: text, errors: [{ message: text }], dbState: text, nodes: [nested], password: 'swordfish' };
  const resource = project(status);
  expect(resource.status.signs).toHaveLength(4);
  expect(JSON.stringify(resource)).not.toContain('swordfish');
});

test('a status of any shape is read, keeps little, and reads the same from a snapshot', () => {
  let seed = 18;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const keys = ['conditions', 'type', 'status', 'phase', 'errors', 'health', 'ready', 'nodes', 'message', 'signs'];
  const scalars = [null, '', 0, 3, true, false, 'Ready', 'False', 'True', 'Failed', 'Paused', '1/3'];
  const record = (depth) => Object.fromEntries([1, 2, 3, 4].map(() => [pick(keys), any(depth - 1)]));
  const any = (depth) =>
    depth > 0
      ? pick([() => pick(scalars), () => record(depth), () => [any(depth - 1), any(depth - 1)]])()
      : pick(scalars);
  for (let run = 0; run < 500; run += 1) {
    const resource = project(record(5));
    expect(resource.status.signs?.length ?? 0).toBeLessThanOrEqual(8);
    expect(healthOf(reopened(resource))).toEqual(healthOf(resource));
  }
});

describe.skipIf(!hasSharedData)("the resources that Argo CD's contributors labelled", () => {
  const shareOf = (labels, state) => {
    const samples = JSON.parse(String(gunzipSync(readFileSync(sharedPath('resource-health', 'samples.json.gz')))));
    const states = samples
      .filter(({ label }) => labels.includes(label))
      .map(({ resource }) => healthOf(customResource.parse(resource)).state);
    return states.filter((each) => each === state).length / states.length;
  };

  test('nine in ten of the Degraded are failing', () => {
    expect(shareOf(['Degraded'], 'failing')).toBeGreaterThanOrEqual(138 / 146);
  });

  test('hardly any of the Healthy and Suspended are failing, and none would stall', () => {
    expect(shareOf(['Healthy', 'Suspended'], 'failing')).toBeLessThanOrEqual(1 / 153);
    expect(shareOf(['Healthy', 'Suspended'], 'progressing')).toBe(0);
    expect(shareOf(['Healthy', 'Suspended'], 'unknown')).toBeLessThanOrEqual(9 / 153);
  });
});
