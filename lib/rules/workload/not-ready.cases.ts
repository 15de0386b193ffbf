import { fires, quiet } from '@/lib/testing';
import { USER } from '@/lib/testing/resources';

export default [
  fires(
    'workload/not-ready',
    'a failing readiness probe',
    (f) => {
      f.down();
      f.warn(f.pod, 'Unhealthy', 'Readiness probe failed: connection refused');
    },
    { summary: /Readiness probe failed/ },
  ),
  fires(
    'workload/not-ready',
    'pods that cannot be read',
    (f) => {
      f.down();
      f.unread.Pod = 'forbidden';
    },
    { confidence: 'likely' },
  ),
  quiet('workload/not-ready', 'a standby beside the leader', (f) => {
    const standby = structuredClone(f.pod);
    standby.metadata.name = 'widget-operator-6d5f7b9c4-b2c4d';
    standby.status.conditions[0].status = 'False';
    standby.status.containerStatuses[0].ready = false;
    f.objects.push(standby);
    f.log('attempting to acquire leader lease widgets/widget-operator-lock...', { pod: standby });
  }),

  fires(
    'workload/not-ready',
    'its probe gets no answer',
    (f) => {
      f.down();
      f.warn(
        f.pod,
        'Unhealthy',
        'Readiness probe failed: Get "http://192.0.2.10:8081/readyz": context deadline exceeded',
      );
    },
    { summary: /seems frozen/, fix: /^(?!.*delete).*rollout restart deployment\/widget-operator/s },
  ),
  fires(
    'workload/not-ready',
    'its log blames a permission that has been granted since',
    (f) => {
      f.down();
      f.role.metadata.managedFields = [{ manager: 'kubectl', time: f.ago('30s') }];
      const refusal = `widgets.widget.example.com is forbidden: ${USER} cannot list resource "widgets" in API group "widget.example.com" at the cluster scope`;
      f.log(`E0101 10:00:00.000000       1 reflector.go:150] ${refusal}`, { times: 5, ago: '1m' });
    },
    { summary: /^(?!.*(permission|forbidden))/ },
  ),
];
