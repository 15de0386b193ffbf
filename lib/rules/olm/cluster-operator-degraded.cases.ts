import { fires, quiet } from '@/lib/testing';
import { clusterOperator, WELL } from '@/lib/testing/olm';

export default [
  fires(
    'olm/cluster-operator-degraded',
    'Degraded is True',
    clusterOperator(['Available=True', 'Degraded=True/Sync: one route is down']),
    { severity: 'warning', summary: /one route is down/ },
  ),
  quiet('olm/cluster-operator-degraded', 'it only progresses', clusterOperator(WELL)),
];
