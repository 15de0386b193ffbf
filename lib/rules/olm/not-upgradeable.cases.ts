import { fires, quiet } from '@/lib/testing';
import { clusterOperator, WELL } from '@/lib/testing/olm';

export default [
  fires(
    'olm/not-upgradeable',
    'Upgradeable is False',
    clusterOperator(['Available=True', 'Upgradeable=False/AdminAck']),
    { severity: 'info' },
  ),
  quiet('olm/not-upgradeable', 'Upgradeable is True', clusterOperator(WELL)),
];
