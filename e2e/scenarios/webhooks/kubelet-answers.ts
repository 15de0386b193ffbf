import https from 'node:https';
import { createAuthority, scenario } from '@/e2e/lab';

const KUBELET = 20250;

export default scenario({
  title: "The webhook shares the kubelet's port number, and its calls end up at the kubelet",
  source: 'https://github.com/cozystack/cozystack/issues/3355',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'cozy-cert-manager',
      container: { args: ['--secure-port=10250'] },
      webhook: { name: 'webhook.cozy.cert-manager.io', port: 10250 },
    });
    const { chain, key } = await (await createAuthority('srv3-ca')).issue({ dns: ['srv3'] });
    const kubelet = () =>
      https.createServer({ cert: chain, key }, (_, reply) => reply.writeHead(404).end('404 page not found'));
    await Promise.all(operator.pods.map((pod) => pod.listen(KUBELET, kubelet())));
    operator.inbound = () => ({ port: KUBELET });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'webhook/unreachable',
          narrowed: true,
          object: operator.webhook.serviceRef,
          says: ['srv3'],
          fix: [/kubelet/],
        },
      ],
    };
  },
});
