import { texts } from '../testing/texts';

const LOCK = 'widgets/widget-operator-lock';
const REFUSED = 'dial tcp 10.96.0.1:443: connect: connection refused';
const PERSISTENT = 'reconcile/persistent-error';
const klog = (text) => `E0101 10:00:00.000000       1 main.go:87] ${text}`;
const ofWidget = (msg) => JSON.stringify({ level: 'error', msg, namespace: 'widgets', name: 'first' });
const structured = (message) => `"${message}" err="${REFUSED}" lock="${LOCK}"`;

export default [
  ...texts(
    (f, text) => {
      f.remove(f.lease);
      f.log(klog(text), { times: 9 });
    },
    [
      ...[
        `error retrieving resource lock ${LOCK}: ${REFUSED}`,
        `error initially creating leader election record: ${REFUSED}`,
        `Failed to update lock: ${REFUSED}`,
        ...['Error retrieving lease lock', 'Error initially creating lease lock', 'Failed to update lease'].map(
          structured,
        ),
      ].map((text) => [text, 'lease/cannot-acquire', /could not reach the API server/]),
      [`Failed to update lock optimistically: ${REFUSED}, falling back to slow path`, 'lease/cannot-acquire'],
      [
        'error initially creating leader election record: Lease.coordination.k8s.io "a." is invalid: metadata.name: Invalid value',
        'lease/cannot-acquire',
        /not a valid one/,
      ],
      [
        'error initially creating leader election record: configmaps "a" is forbidden: exceeded quota: objects',
        'lease/cannot-acquire',
        /ResourceQuota refuses its lock/,
      ],
    ],
  ),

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
    ],
  ),

  ...texts(
    (f, text) => {
      f.remove(f.lease);
      f.add('v1/ConfigMap', 'widgets', 'widget-operator-lock', {
        metadata: { ownerReferences: [{ kind: 'Pod', name: 'widget-operator-6d5f7b9c4-gone0' }] },
      });
      f.log(text, { times: 9 });
    },
    ['Not the leader. Waiting.', 'Leader pod has been deleted, waiting for garbage collection to remove the lock.'].map(
      (text) => [text, 'lease/held-by-dead-pod', /no new pod of .* can lead/],
    ),
  ),

  ...texts(
    (f, text) => {
      f.crashLoop();
      f.log(klog(text), { previous: true });
    },
    [
      [`failed to renew lease ${LOCK}: timed out waiting for the condition`, 'lease/lost', /did not answer in time/],
      ...['leader election lost', 'Leader election lost!', 'Stopped leading for identity: a. Exiting.'].map((text) => [
        text,
        'lease/lost',
        /could not renew it in time/,
      ]),
      ['failed to wait for widget caches to sync', 'workload/crash-loop', /cannot list one of the kinds/],
      [
        'if kind is a CRD, it should be installed before calling Start',
        'workload/crash-loop',
        /a kind that it needs is not served/,
      ],
      ['no matches for kind "Gear" in version "gear.example.com/v1"', 'reconcile/crd-missing', /no CRD defines it/],
    ],
  ),

  ...texts(
    (f, text) => f.log(ofWidget(text), { times: 9 }),
    [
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

  ...texts(
    (f, text) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Killing', text);
    },
    [
      [
        'Container manager failed liveness probe, will be restarted',
        'workload/liveness-killed',
        /kubelet keeps killing/,
      ],
      [
        '(combined from similar events): Liveness probe failed: connection refused',
        'workload/liveness-killed',
        /kubelet keeps killing/,
      ],
    ],
  ),

  ...texts(
    (f, message) => {
      f.crashLoop();
      f.status.state.waiting.message = message;
    },
    [['back-off 5m0s restarting failed container=manager pod=a_widgets(b)', 'workload/crash-loop', /keeps crashing/]],
  ),

  ...texts(
    (f, message) => f.crashLoop({ reason: 'ContainerStatusUnknown', exitCode: 137, message }),
    [['The container could not be located when the pod was terminated', 'workload/crash-loop', /lost track of it/]],
  ),
];
