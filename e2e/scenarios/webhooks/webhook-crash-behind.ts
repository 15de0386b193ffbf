import { crashLoop, scenario, Webhook, Workload } from '@/e2e/lab';

export default scenario({
  title: "The webhook's own server crashes, and blocks the operator",
  async stage(lab) {
    const operator = await lab.operator({ name: 'stream-operator' });
    const server = new Workload(lab, { name: 'stream-operator-webhook', namespace: operator.namespace });
    await new Webhook(server, operator.crd.group, { service: server.name }).deploy();
    await server.setState(crashLoop(['panic: runtime error: invalid memory address or nil pointer dereference'], 2));
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: server.ref,
          severity: 'critical',
          fix: ['a release that fixes it', `logs pod/${server.name}-`],
          symptoms: ['service/no-ready-pod', 'webhook/no-ready-endpoint', 'reconcile/blocked'],
        },
      ],
      repair: () => server.repair(),
    };
  },
});
