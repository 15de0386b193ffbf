import { expect, test } from 'vitest';
import { Kinds, kindOfCrd, project } from '@/lib/snapshot/kinds';
import { Fixture } from '@/lib/testing';
import { RoutineUpdates } from './routine';

const f = new Fixture();
const widgets = kindOfCrd(project(Kinds.Crd, f.crd));
const application = (namespace, metadata = {}) => ({
  ...f.deployment,
  metadata: { namespace, name: 'shop', ...metadata },
});

function following() {
  const routine = new RoutineUpdates();
  routine.follow([...f.diagnose().model.view.requests.values()]);
  return routine;
}

/** Makes the edit as the API server would, with a new version and a new time for the writer of the status. */
function isRoutine(kind, object, edit, routine = following()) {
  const [before, after] = ['5s', '1s'].map((ago, index) => {
    const managedFields = [
      { manager: 'kubectl', time: f.ago('1h') },
      { manager: 'manager', subresource: 'status', time: f.ago(ago) },
    ];
    return structuredClone({ ...object, metadata: { ...object.metadata, resourceVersion: `${index}`, managedFields } });
  });
  edit(after);
  return routine.includes(project(kind, before), project(kind, after));
}

test('a lock that its holder renews in time is routine, and one that is taken over or renewed late is not', () => {
  const lease = { ...f.lease, spec: { ...f.lease.spec, leaseDurationSeconds: 15, renewTime: f.ago('20s') } };
  const withSpec = (spec) => isRoutine(Kinds.Lease, lease, (after) => Object.assign(after.spec, spec));
  expect(withSpec({ renewTime: f.ago('18s') })).toBe(true);
  expect(withSpec({ renewTime: f.ago('1s') })).toBe(false);
  expect(withSpec({ renewTime: f.ago('18s'), holderIdentity: 'another' })).toBe(false);
});

test('a status that changes only where no check reads it is routine', () => {
  expect(isRoutine(widgets, f.resource, ({ status }) => Object.assign(status, { lastSync: 7 }))).toBe(true);
});

test.each([
  ['a condition', ({ status }) => Object.assign(status.conditions[0], { status: 'False' })],
  ['the phase', ({ status }) => Object.assign(status, { phase: 'Failed' })],
  ['the generation', ({ metadata }) => Object.assign(metadata, { generation: 99 })],
  ['the deletion time', ({ metadata }) => Object.assign(metadata, { deletionTimestamp: f.ago('1s') })],
  ['the time of an edit', ({ metadata }) => Object.assign(metadata.managedFields[0], { time: f.ago('1s') })],
  ['who writes the status', ({ metadata }) => Object.assign(metadata.managedFields[1], { manager: 'rival' })],
])('a change to %s is not', (_, edit) => {
  expect(isRoutine(widgets, f.resource, edit)).toBe(false);
});

test("a workload's update is routine only where it has no owner, and nothing in its namespace is looked into", () => {
  const goDown = ({ status }) => Object.assign(status, { readyReplicas: 0 });
  const ownerReferences = [{ kind: f.resource.kind, name: f.resource.metadata.name }];
  expect(isRoutine(Kinds.Deployment, application('tenant'), goDown)).toBe(true);
  expect(isRoutine(Kinds.Deployment, application('tenant', { ownerReferences }), goDown)).toBe(false);
  expect(isRoutine(Kinds.Deployment, application('widgets'), goDown)).toBe(false);
  expect(isRoutine(Kinds.Deployment, f.deployment, goDown)).toBe(false);
  expect(isRoutine(Kinds.Deployment, f.deployment, goDown, new RoutineUpdates())).toBe(false);
});
