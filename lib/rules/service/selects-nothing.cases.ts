import { fires, quiet } from '@/lib/testing';
import { editedAgo, loseEndpoints } from '@/lib/testing/backends';
import { addDatabase, logCallToDatabase } from '@/lib/testing/services';

const CODE = 'service/selects-nothing';

export default [
  fires(
    CODE,
    'the labels changed',
    (f) => {
      f.service.spec.selector = { app: 'old-name' };
      loseEndpoints(f);
    },
    { causedBy: [], severity: 'critical', fix: /"app":"widget-operator"/ },
  ),
  quiet(
    CODE,
    'the workload is only scaled to zero',
    (f) => {
      f.deployment.spec.replicas = 0;
      f.remove(f.pod);
      loseEndpoints(f);
    },
    ['service/no-ready-pod', 'webhook/no-ready-endpoint', 'workload/scaled-to-zero'],
  ),
  quiet(CODE, 'the selector was edited seconds ago', (f) => {
    f.service.spec.selector = { app: 'new-name' };
    editedAgo(f, f.service, '5s');
    loseEndpoints(f);
  }),
  fires(
    CODE,
    'an error names the Service',
    (f) => {
      addDatabase(f).service.spec.selector = { app: 'database' };
      logCallToDatabase(f, 'dial tcp 192.0.2.201:443: connect: connection refused');
    },
    { object: { kind: 'Service', name: 'db' }, fix: /"path":"\/spec\/selector","value":{"app":"db"}/ },
  ),
  fires(
    CODE,
    'only lists say that its workload is gone, so nothing is deleted',
    (f) => {
      f.remove(f.deployment, f.pod, f.lease);
      loseEndpoints(f);
    },
    { fix: /^Restore the workload(?!.* delete )/s },
  ),
  fires(
    CODE,
    'a selector for the primary is not widened to every replica',
    (f) => {
      addDatabase(f).service.spec.selector = { app: 'db', role: 'primary' };
      logCallToDatabase(f, 'dial tcp 192.0.2.201:443: connect: connection refused');
    },
    { fix: /has the label role(?!.* patch )/s },
  ),
];
