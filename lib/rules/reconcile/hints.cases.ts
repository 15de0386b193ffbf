import { texts } from '@/lib/testing/texts';

const PERSISTENT = 'reconcile/persistent-error';
const ofWidget = (msg) => JSON.stringify({ level: 'error', msg, namespace: 'widgets', name: 'first' });

export default [
  ...texts(
    (f, text) => f.log(ofWidget(text), { times: 9 }),
    [
      ['another operation (install/upgrade/rollback) is in progress', PERSISTENT, /left the release pending/],
      [
        'Service "web" in namespace "shop" exists and cannot be imported into the current release',
        PERSISTENT,
        /not marked as part/,
      ],
      ['"web" has no deployed releases', PERSISTENT, /no successful revision/],
      [
        'request to convert CR from an invalid group/version: widget.example.com/v1alpha1',
        PERSISTENT,
        /no longer lists/,
      ],
      ['Reconciler error: exceeded quota: compute', PERSISTENT, /a ResourceQuota refuses/],
      ['create not allowed while custom resource definition is terminating', PERSISTENT, /is being deleted/],
      ['etcdserver: request is too large', PERSISTENT, /what it writes/],
      ['WebIdentityErr: failed to retrieve credentials', PERSISTENT, /no valid cloud credentials/],
      ['UnauthorizedOperation: You are not authorized to perform this operation', PERSISTENT, /cloud identity lacks/],
      ['Observed a panic: index out of range', PERSISTENT, /a bug in the operator/],
      ['Failed to watch *v1.Pod: unknown', PERSISTENT, /cannot keep up/],
      ['The provided continue parameter is too old to display a consistent list result', PERSISTENT, /longer to page/],
      ['Timeout: Too large resource version: 9, current: 7', PERSISTENT, /ahead of the API server/],
      ['Too many requests, please try again later.', PERSISTENT, /are throttled/],
      ['storage is (re)initializing', PERSISTENT, /cache of a kind does not start/],
      [
        'pods is forbidden: User "system:serviceaccount:widgets:widget-operator" cannot list resource "pods" in API group "" at the cluster scope',
        'reconcile/forbidden',
        /has no rule for it/,
      ],
      ['ignore failed cluster (first). Please delete its CR', PERSISTENT, /has given up on/],
      ['the object has been modified; please apply your changes to the latest version', PERSISTENT],
      ['too old resource version: 7 (9)', PERSISTENT],
    ],
  ),
];
