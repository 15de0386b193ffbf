import { fires, quiet } from '@/lib/testing';
import { addStatefulSet, says, WIDGET } from '@/lib/testing/resources';

const CODE = 'reconcile/stalled';
const syncedAgo =
  (...agos) =>
  (f) => {
    for (const [index, ago] of agos.entries())
      f.add(WIDGET, 'widgets', `w${index}`, { status: { ...f.resource.status, lastSyncTime: f.ago(ago) } });
  };
const replicas = (readyReplicas) => (f) => {
  f.resource.metadata.managedFields = [{ manager: 'kubectl', time: f.ago('5h') }];
  f.resource.spec.replicas = 5;
  f.resource.status.readyReplicas = readyReplicas;
};

export default [
  fires(CODE, 'Reconciling for five hours', says('Reconciling', 'True', 'Progressing', '5h'), {
    severity: 'warning',
    confidence: 'likely',
    headline: /^Widget first: stalled for 5/,
  }),
  fires(CODE, 'behind its siblings', syncedAgo('9h', '1m', '2m', '1m', '3m', '2m'), {
    object: { name: 'w0' },
    summary: /its siblings within/,
  }),
  fires(CODE, 'short of its spec', replicas(3), { summary: /spec.replicas is 5, and status.readyReplicas is 3/ }),
  fires(
    CODE,
    'early, beneath a pod that cannot pull',
    (f) => {
      says('Ready', 'Unknown', 'Creating', '10m')(f);
      addStatefulSet(f, {
        waiting: { reason: 'ImagePullBackOff', message: 'Back-off pulling image "example.com/db:9.9"' },
      });
    },
    { causedBy: ['workload/image-pull'] },
  ),
  quiet(CODE, 'Reconciling for ten minutes', says('Reconciling', 'True', 'Progressing', '10m')),
  quiet(CODE, 'siblings that all ran long ago', syncedAgo('9h', '8h', '7h', '8h', '9h', '6h')),
  quiet(CODE, 'all that its spec asks for', replicas(5)),
  quiet(CODE, "a Deployment's Progressing, copied beside Available", (f) => {
    says('Progressing', 'True', 'NewReplicaSetAvailable', '5h')(f);
    f.resource.status.conditions.push({ type: 'Available', status: 'True' });
  }),
  fires(
    CODE,
    'a Ready resource whose StatefulSet has no ready pod',
    (f) => addStatefulSet(f, { waiting: { reason: 'ImagePullBackOff' } }),
    { summary: /has 0 of 1 pods ready/, causedBy: ['workload/image-pull'] },
  ),
  quiet(CODE, 'a Ready resource whose StatefulSet has just replaced its pod', (f) => {
    const { pod } = addStatefulSet(f, { waiting: { reason: 'ContainerCreating' } });
    pod.metadata.creationTimestamp = f.ago('20s');
    pod.status.conditions[0].lastTransitionTime = f.ago('20s');
  }),
];
