import { fires, quiet } from '@/lib/testing';
import { POD_SECURITY, podsRefused, WEBHOOK_DOWN } from '@/lib/testing/pods';

const QUOTA = 'pods "x" is forbidden: exceeded quota: budget, requested: pods=1, used: pods=4, limited: pods=4';

export default [
  fires('workload/quota-exceeded', 'no room for one more pod', podsRefused(QUOTA), {
    object: { kind: 'ResourceQuota', name: 'budget' },
    causedBy: [],
  }),
  quiet('workload/quota-exceeded', 'another refusal', podsRefused(POD_SECURITY), [
    'workload/pods-refused',
    ...WEBHOOK_DOWN,
  ]),
];
