import { scenario } from '@/e2e/lab';
import { ISTIO_PROXY, interceptWithSidecar } from './_istio';

export default scenario({
  title: 'A native Istio sidecar answers every probe, under a policy that cannot be seen',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'proxy-operator',
      webhook: true,
      podSpec: { initContainers: [{ ...ISTIO_PROXY, restartPolicy: 'Always' }] },
      podAnnotations: { 'traffic.sidecar.istio.io/excludeInboundPorts': '8080' },
    });
    await interceptWithSidecar(operator, { demandsCertificate: false });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'webhook/mesh-intercepts',
          object: operator.ref,
          fix: ['"8080,9443"'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
