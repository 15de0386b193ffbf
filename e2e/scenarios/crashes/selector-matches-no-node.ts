import { scenario, unschedulable } from '@/e2e/lab';

export default scenario({
  title: "The operator's manifest carries a node selector that no node matches",
  source: 'https://github.com/huanwei/rocketmq-operator/issues/48',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rocketmq-operator',
      crd: { group: 'rocketmq.huanwei.io', kind: 'BrokerCluster', versions: ['v1alpha1'] },
      // The report does not give the label.
      podSpec: { nodeSelector: { 'node-role.kubernetes.io/master': '' } },
      lock: [],
      state: unschedulable("0/3 nodes are available: 3 node(s) didn't match node selector."),
    });
    return {
      roots: [
        {
          code: 'workload/unschedulable',
          object: operator.ref,
          says: [/node ?selector/i],
          fix: ['correct the node selector'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
