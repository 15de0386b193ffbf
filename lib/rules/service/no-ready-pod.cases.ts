import { fires, quiet } from '@/lib/testing';
import { addDatabase, logCallToDatabase } from '@/lib/testing/services';

const CODE = 'service/no-ready-pod';

export default [
  fires(CODE, 'beneath a crash', (f) => f.crashLoop(), { causedBy: ['workload/crash-loop'] }),
  quiet(CODE, 'one of two endpoints is ready', (f) => {
    f.slice.endpoints.push({ addresses: ['192.0.2.11'], conditions: { ready: false } });
  }),
  fires(
    CODE,
    'an error names the Service',
    (f) => {
      addDatabase(f).pod.status.conditions[0].status = 'False';
      logCallToDatabase(f, 'dial tcp 192.0.2.201:443: connect: connection refused');
    },
    { object: { kind: 'Service', name: 'db' }, summary: /its only pod is not ready/ },
  ),
];
