import { fires, quiet } from '@/lib/testing';
import { addLostNode, asStatefulSet, WEBHOOK_DOWN } from '@/lib/testing/pods';

const onNode = (status) => (f) => {
  f.down();
  addLostNode(f, 'node-1', status);
};

function namedByClusterOperators(f) {
  addLostNode(f, 'master-2');
  const message = 'NodeControllerDegraded: The master nodes not ready: node "master-2" not ready since 10:00';
  for (const name of ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'])
    f.add('config.openshift.io/v1/ClusterOperator', undefined, name, {
      status: {
        conditions: [
          { type: 'Available', status: 'True' },
          { type: 'Degraded', status: 'True', message, lastTransitionTime: f.ago('8m') },
        ],
      },
    });
}

export default [
  fires('workload/node-not-ready', 'its kubelet is silent', onNode('Unknown'), {
    object: { kind: 'Node' },
    severity: 'critical',
    causedBy: [],
  }),
  quiet('workload/node-not-ready', 'an unready pod on a ready node', onNode('True'), [
    'workload/not-ready',
    ...WEBHOOK_DOWN,
  ]),

  fires('workload/node-not-ready', 'four ClusterOperators name it', namedByClusterOperators, {
    object: { kind: 'Node', name: 'master-2' },
    causedBy: [],
  }),

  fires('workload/node-not-ready', 'a Deployment replaces its own pod', onNode('Unknown'), { fix: /^(?!.*force)/s }),
  fires(
    'workload/node-not-ready',
    'the pod of a StatefulSet is deleted by force',
    (f) => {
      asStatefulSet(f);
      onNode('Unknown')(f);
    },
    { fix: /machine is off.*delete pod\/widget-operator-0 --force --grace-period=0/s },
  ),
  fires(
    'workload/node-not-ready',
    'a kubelet that still reports gets no forced deletion',
    (f) => {
      asStatefulSet(f);
      onNode('False')(f);
    },
    { fix: /^(?!.*force)/s },
  ),
  fires('olm/cluster-operator-degraded', 'beneath the Node that it names', namedByClusterOperators, {
    causedBy: ['workload/node-not-ready'],
  }),
];
