import { fires, quiet } from '@/lib/testing';
import { pendingApproval } from '@/lib/testing/olm';

export default [
  fires('olm/held-by-sibling', 'Automatic beside Manual', pendingApproval(undefined, 'Manual'), {
    summary: /sibling widget is Manual/,
  }),
  quiet('olm/held-by-sibling', 'Manual beside Automatic', pendingApproval('Manual', 'Automatic'), [
    'olm/awaiting-approval',
  ]),
];
