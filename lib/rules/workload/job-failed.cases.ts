import { fires, quiet } from '@/lib/testing';
import { addJob, OOM_KILLED, zapError } from '@/lib/testing/pods';

export default [
  fires(
    'workload/job-failed',
    'with the error from its log',
    (f) =>
      f.log(zapError('migration failed', 'column "owner" is ambiguous'), {
        pod: addJob(f, { exitCode: 1 }).pod,
        ago: '1h',
      }),
    {
      object: { kind: 'Job', name: 'first-migrate' },
      confidence: 'likely',
      causedBy: [],
      summary: /column "owner" is ambiguous/,
      fix: /logs job\/first-migrate/,
    },
  ),
  fires('workload/job-failed', 'OOMKilled', (f) => addJob(f, OOM_KILLED), {
    confidence: 'confirmed',
    fix: /Raise its memory limit/,
  }),
  fires('workload/job-failed', 'its pod has been removed', (f) => f.remove(addJob(f, { exitCode: 1 }).pod), {
    summary: /BackoffLimitExceeded/,
  }),
  quiet('workload/job-failed', 'it has completed', (f) => addJob(f, { exitCode: 0 }), ['reconcile/resource-failing']),
  quiet(
    'workload/job-failed',
    'it has completed at the second try',
    (f) => {
      const { pod } = addJob(f, { exitCode: 0 });
      const first = structuredClone(pod);
      first.metadata.name = 'first-migrate-q2w4z';
      first.status.phase = 'Failed';
      first.status.containerStatuses[0].state.terminated.exitCode = 1;
      f.objects.push(first);
    },
    ['reconcile/resource-failing'],
  ),
  quiet('workload/job-failed', 'its resource is ready all the same', (f) => {
    addJob(f, { exitCode: 1 });
    f.resource.status.conditions[0] = { type: 'Ready', status: 'True' };
  }),
];
