import { goLog, scenario, Webhook, Workload } from '@/e2e/lab';

export default scenario({
  title: "Prometheus scrapes the webhook's TLS port, and its distrust fills the log",
  source: 'https://github.com/aws/amazon-eks-pod-identity-webhook/issues/136',
  async stage(lab) {
    const server = new Workload(lab, { name: 'pod-identity-webhook' });
    const webhook = await new Webhook(server, 'pod-identity.example.com', {
      name: 'pod-identity-webhook.amazonaws.com',
      type: 'Mutating',
      service: server.name,
      port: 443,
      hook: {
        failurePolicy: 'Ignore',
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': await lab.namespace('irsa-apps') } },
      },
    }).deploy();
    const annotations = {
      'prometheus.io/scrape': 'true',
      'prometheus.io/scheme': 'https',
      'prometheus.io/port': '443',
    };
    await lab.api.patch(webhook.service, { metadata: { annotations } });
    const { pods } = await lab.workload({ name: 'prometheus-server', namespace: 'irsa-monitoring' });
    await server.keepLogging((at) =>
      goLog(`http: TLS handshake error from ${pods[0]?.ip}:${40000 + (at % 9973)}: remote error: tls: bad certificate`)(
        at,
      ),
    );
    return { roots: [], despite: ['remote error: tls: bad certificate'] };
  },
});
