import { fires, quiet } from '@/lib/testing';
import { clusterOperator } from '@/lib/testing/olm';

export default [
  fires(
    'olm/cluster-operator-unavailable',
    'beneath the crash of its Deployment',
    (f) => {
      clusterOperator(['Available=False/NoPods: no pods', 'Degraded=True'])(f);
      f.crashLoop();
    },
    { severity: 'critical', causedBy: ['workload/crash-loop'] },
  ),
  quiet('olm/cluster-operator-unavailable', 'a blip', clusterOperator(['Available=False'], '10s')),
];
