import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'A node stops reporting, and strands two operators',
  async stage(lab) {
    const name = lab.name('worker-2');
    await lab.kubelet.addNode(name, false);
    lab.territory.add(`Node/${name}`);
    const operators = await Promise.all([
      lab.operator({ name: 'queue-operator', kind: 'StatefulSet', podSpec: { nodeName: name } }),
      lab.operator({ name: 'search-operator', podSpec: { nodeName: name }, webhook: true }),
    ]);
    for (const operator of operators) await Promise.all([operator.setState({ ready: false }), operator.lock.freeze()]);
    return {
      roots: [
        {
          code: 'workload/node-not-ready',
          object: { kind: 'Node', name },
          severity: 'critical',
          fix: ['Bring the node back', `delete pod/${operators[0].name}-0 --force`],
          symptoms: ['workload/not-ready', 'webhook/no-ready-endpoint'],
        },
      ],
      async repair() {
        await lab.kubelet.addNode(name);
        for (const operator of operators) await Promise.all([operator.setState(), operator.lock.resume()]);
      },
    };
  },
});
