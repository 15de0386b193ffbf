import { fires, quiet } from '@/lib/testing';
import { pendingApproval, withOlm } from '@/lib/testing/olm';

export default [
  fires('olm/awaiting-approval', 'Manual on purpose', pendingApproval('Manual', 'Automatic'), { severity: 'info' }),
  fires(
    'olm/awaiting-approval',
    'a plan that is older than the change to Automatic',
    pendingApproval('Automatic', 'Automatic'),
    { severity: 'warning' },
  ),
  quiet(
    'olm/awaiting-approval',
    'Manual, and up to date',
    withOlm((_, olm) => Object.assign(olm.subscription.spec, { installPlanApproval: 'Manual' })),
  ),
];
