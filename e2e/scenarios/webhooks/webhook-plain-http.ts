import http from 'node:http';
import { scenario } from '@/e2e/lab';

export default scenario({
  title: "The Service points at the operator's metrics port, which speaks plain HTTP",
  async stage(lab) {
    const operator = await lab.operator({
      name: 'tenant-operator',
      webhook: true,
      container: { ports: [{ name: 'metrics', containerPort: 8080 }] },
    });
    await operator.pods[0]?.listen(8080, http.createServer());
    await lab.api.patch(operator.webhook.service, {
      spec: { ports: [{ name: 'https', port: 443, targetPort: 8080 }] },
    });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'webhook/not-tls',
          object: operator.webhook.serviceRef,
          fix: ['"targetPort":9443'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
