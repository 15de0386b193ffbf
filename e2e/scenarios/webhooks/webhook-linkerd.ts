import net from 'node:net';
import { scenario } from '@/e2e/lab';

const PROXY_PORT = 4143;

export default scenario({
  title: 'A Linkerd proxy admits only meshed clients',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'ledger-operator',
      webhook: true,
      sidecars: [{ name: 'linkerd-proxy', image: 'cr.l5d.io/linkerd/proxy:edge-25.4.4' }],
      podAnnotations: { 'config.linkerd.io/default-inbound-policy': 'all-authenticated' },
    });
    await operator.pods[0]?.listen(
      PROXY_PORT,
      net.createServer((socket) => socket.once('data', () => socket.destroy())),
    );
    operator.inbound = ({ object }) =>
      object.metadata.annotations['config.linkerd.io/skip-inbound-ports'] === '9443' ? undefined : { port: PROXY_PORT };
    return {
      roots: [
        {
          code: 'webhook/mesh-intercepts',
          object: operator.ref,
          says: ['Linkerd', 'all-authenticated'],
          fix: [`patch deployment/${operator.name}`, '"config.linkerd.io/skip-inbound-ports":"9443"'],
        },
      ],
      repair: 'suggested',
    };
  },
});
