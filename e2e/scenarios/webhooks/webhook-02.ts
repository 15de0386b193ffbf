import { scenario, Webhook, Workload } from '@/e2e/lab';

export default scenario({
  title: "The webhook's Service also selects the pods of the operator",
  source: 'https://github.com/tektoncd/operator/pull/3228',
  async stage(lab) {
    const shared = { namespace: 'tekton-operator', labels: { name: 'tekton-operator' } };
    const operator = await lab.operator({ ...shared, name: 'tekton-operator' });
    const server = new Workload(lab, { ...shared, name: 'tekton-operator-proxy-webhook' });
    const webhook = new Webhook(server, operator.crd.group, { service: server.name, port: 8443 });
    webhook.service.spec.selector = shared.labels;
    await webhook.deploy();
    return {
      roots: [
        {
          code: 'webhook/foreign-pods',
          object: webhook.serviceRef,
          says: [`Deployment ${operator.id},`, '1 in 2'],
          fix: [`patch service/${webhook.serviceRef.name}`, `"app.kubernetes.io/name":"${server.name}"`],
        },
      ],
      repair: 'suggested',
    };
  },
});
