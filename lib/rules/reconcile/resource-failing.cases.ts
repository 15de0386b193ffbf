import { fires, quiet } from '@/lib/testing';
import { renewed } from '@/lib/testing/leases';
import { failing, notReady, ownedBy, says, WIDGET } from '@/lib/testing/resources';

const CODE = 'reconcile/resource-failing';
const degradedThenAvailable = (reason) => (f) => {
  f.resource.status.conditions = [
    { type: 'Degraded', status: 'True', lastTransitionTime: f.ago('2h') },
    { type: 'Available', status: 'True', reason, lastTransitionTime: f.ago('1h') },
  ];
};

export default [
  fires(CODE, 'Ready is False', says('Ready', 'False', 'NoStorage'), { severity: 'warning', summary: /NoStorage/ }),
  fires(CODE, 'Degraded is True', says('Degraded', 'True')),
  fires(
    CODE,
    'a failed phase, with the last error that the log has about it',
    (f) => {
      f.resource.status = { phase: 'Failed' };
      f.log('{"level":"error","msg":"Cluster setup failed","cluster":"widgets/first"}', { ago: '2h' });
    },
    { evidence: [{ text: 'Failed' }, { text: /Cluster setup failed/ }] },
  ),
  fires(
    CODE,
    'a thousand alike',
    (f) => {
      for (let index = 0; index < 1000; index += 1) f.add(WIDGET, 'shop', `w${index}`, { status: { phase: 'Error' } });
    },
    { object: { kind: 'CustomResourceDefinition' }, summary: /^1,000 of 1,001/ },
  ),
  fires(
    CODE,
    'more resources than the log names, all beneath its error',
    (f) => {
      for (let index = 0; index < 60; index += 1) {
        f.add(WIDGET, 'widgets', `w${index}`, { status: { conditions: notReady(f, `w${index} has no licence`) } });
        f.log(failing('the licence has expired', { name: `w${index}` }), { times: 4 });
      }
    },
    { summary: /^60 of 61/, causedBy: ['reconcile/persistent-error'] },
  ),
  fires(CODE, 'degraded, and available since', degradedThenAvailable('MinimumReplicas')),
  quiet(CODE, 'degraded, and reconciled since', degradedThenAvailable('Reconciled')),
  quiet(CODE, 'Ansible, between two good runs', says('Successful', 'False', 'Successful')),
  quiet(CODE, 'Degraded is False', says('Degraded', 'False')),
  quiet(CODE, 'an optional feature is off', says('BackupReady', 'False')),
  quiet(CODE, 'stopped on purpose', says('Ready', 'False', 'Hibernated')),
  fires(
    CODE,
    'not Active, for lack of an object',
    (f) => {
      const message = 'references missing ConfigMap(s): limits-v2.';
      f.resource.status.conditions = [{ type: 'Active', status: 'False', message, lastTransitionTime: f.ago('30m') }];
    },
    { causedBy: ['reconcile/object-missing'] },
  ),
  quiet(CODE, 'not Active, because it is idle', says('Active', 'False', 'ScalerNotActive')),
  fires(
    CODE,
    "errors in its pods' reports, and no condition",
    (f) => {
      const errors = [{ code: 'ingest_error', message: 'unknown function shout' }];
      f.resource.status = { byPod: [{ id: 'a' }, { id: 'b', errors }] };
      f.add(WIDGET, 'widgets', 'report', { metadata: ownedBy(f.pod), status: { errors } });
    },
    { object: { kind: 'Widget', name: 'first' }, summary: /unknown function shout/ },
  ),
  quiet(CODE, 'old errors beside a Ready condition', (f) => {
    f.resource.status.errors = ['timed out'];
  }),
  fires(
    CODE,
    'the leader stopped as it wrote the status',
    (f) => {
      says('Available', 'False', 'Rolling', '30m')(f);
      renewed(f, '30m');
    },
    { causedBy: ['lease/expired'], fix: /may be out of date/ },
  ),
  fires(
    CODE,
    'it failed long before the leader stopped',
    (f) => {
      says('Available', 'False', 'NoStorage', '3h')(f);
      renewed(f, '30m');
    },
    { causedBy: [] },
  ),
];
