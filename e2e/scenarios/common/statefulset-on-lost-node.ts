import { scenario } from '@/e2e/lab';

export default scenario({
  title: "A node is gone for good, and a StatefulSet's pod is not replaced",
  async stage(lab) {
    const name = lab.name('worker-3');
    await lab.kubelet.addNode(name, false);
    lab.territory.add(`Node/${name}`);
    const operator = await lab.operator({
      name: 'depot-operator',
      kind: 'StatefulSet',
      lock: [],
      spec: { updateStrategy: { type: 'OnDelete' } },
      podSpec: { nodeName: name },
      state: (pod) => (pod.object.spec.nodeName === name ? { ready: false } : undefined),
    });
    // Only its first pod is to land on that node.
    await operator.patch({ spec: { template: { spec: { nodeName: null } } } });
    await operator.settled();
    return {
      roots: [
        {
          code: 'workload/node-not-ready',
          object: { kind: 'Node', name },
          severity: 'critical',
          fix: [`delete pod/${operator.name}-0 --force`],
          symptoms: ['workload/not-ready'],
        },
      ],
      repair: 'suggested',
    };
  },
});
