import { scenario, until, Webhook, Workload } from '@/e2e/lab';

export default scenario({
  title: "The EKS control plane will not dial an injector's address on the overlay network",
  source: 'https://github.com/CrowdStrike/falcon-helm/issues/133',
  async stage(lab) {
    const app = await lab.workload({ name: 'falcon-guarded-shop' });
    const injector = new Workload(lab, { name: 'falcon-sensor-injector', namespace: 'falcon-system' });
    const webhook = await new Webhook(injector, '', {
      name: 'falcon-sensor-injector.falcon-system.svc',
      type: 'Mutating',
      service: 'falcon-sensor-injector',
      port: 4433,
      hook: {
        timeoutSeconds: 30,
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': app.namespace } },
      },
    }).deploy();
    // The lab's network can only refuse. The event has the words of EKS.
    injector.inbound = () => 'refuse';
    const [replicaSet] = await until('its ReplicaSet', () => lab.api.list('apps/v1/ReplicaSet', app.namespace));
    const error = `failed calling webhook "${webhook.name}": Post "https://${webhook.host}:443/validate?timeout=30s": Address is not allowed`;
    const about = { apiVersion: 'apps/v1', kind: 'ReplicaSet', ...replicaSet };
    await lab.warn(about, 'FailedCreate', `Error creating: Internal error occurred: ${error}`);
    return {
      roots: [
        {
          code: 'webhook/unreachable',
          narrowed: true,
          object: injector.ref,
          alsoAt: [webhook.serviceRef],
          fix: ['hostNetwork'],
        },
      ],
      async repair() {
        injector.inbound = undefined;
      },
    };
  },
});
