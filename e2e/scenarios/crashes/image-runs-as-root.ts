import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'The pod forbids root, and its image names no other user',
  source: 'https://github.com/pl4nty/cloudflare-kubernetes-gateway/issues/123',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'cloudflare-controller-manager',
      namespace: 'cloudflare-gateway',
      podSpec: { securityContext: { runAsNonRoot: true } },
      lock: [],
      state({ object: { metadata } }) {
        const message = `container has runAsNonRoot and image will run as root (pod: "${metadata.name}_${metadata.namespace}(${metadata.uid})", container: manager)`;
        return {
          waiting: { reason: 'CreateContainerConfigError', message },
          warnings: { Failed: `Error: ${message}` },
        };
      },
    });
    return {
      roots: [
        {
          code: 'workload/cannot-start',
          object: operator.ref,
          says: ['runAsNonRoot'],
          fix: ['Set runAsUser'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
