import { fires, quiet } from '@/lib/testing';
import { restarted } from '@/lib/testing/pods';

export default [
  fires('workload/restarted', 'one restart within the hour', (f) => restarted(f, 1, '20m'), { severity: 'info' }),
  fires(
    'workload/restarted',
    'after a restart of its node',
    (f) => restarted(f, 1, '20m', { reason: 'Unknown', exitCode: 255 }),
    { summary: /node was restarted/ },
  ),
  quiet('workload/restarted', 'restarts of long ago', (f) => restarted(f, 30, '3h')),
];
