import { fires, quiet } from '@/lib/testing';
import { addDatabase, zapError } from '@/lib/testing/pods';

const databaseFails = (error) => (f) => {
  const lastState = { terminated: { exitCode: 1, startedAt: f.ago('70s'), finishedAt: f.ago('1m') } };
  const status = {
    name: 'db',
    ready: false,
    restartCount: 7,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState,
  };
  const { pod } = addDatabase(f, { phase: 'Running', containerStatuses: [status] });
  f.log(zapError('cannot go on', error), { pod, previous: true, ago: '61s' });
};

export default [
  fires(
    'workload/volume-full',
    'the path is on a claim',
    databaseFails('write /data/wal/0001: no space left on device'),
    {
      object: { kind: 'PersistentVolumeClaim', name: 'data-first-db-0' },
      confidence: 'likely',
      causedBy: [],
      headline: /volume full \(8Gi\)/,
      fix: /storage size in Widget widgets\/first.*edit persistentvolumeclaim\/data-first-db-0/s,
    },
  ),
  fires(
    'workload/crash-loop',
    'beneath its full volume',
    databaseFails('write /data/wal/0001: no space left on device'),
    { causedBy: ['workload/volume-full'] },
  ),
  fires(
    'workload/volume-full',
    'no path, and one claim',
    databaseFails('could not extend the table: No space left on device'),
    { object: { name: 'data-first-db-0' } },
  ),
  quiet(
    'workload/volume-full',
    'the path is on no volume',
    databaseFails('write /tmp/sort-1: no space left on device'),
    ['workload/crash-loop', 'reconcile/resource-failing'],
  ),
];
