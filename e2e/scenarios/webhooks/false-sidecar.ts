import { scenario } from '@/e2e/lab';
import { ISTIO_PROXY, setMtls } from './_istio';

export default scenario({
  title: "A sidecar under STRICT mTLS, with the webhook's port exempt",
  async stage(lab) {
    const operator = await lab.operator({ name: 'index-operator', webhook: true, sidecars: [ISTIO_PROXY] });
    await setMtls(operator, {
      selector: { matchLabels: operator.selector },
      mtls: { mode: 'STRICT' },
      portLevelMtls: { 9443: { mode: 'PERMISSIVE' } },
    });
    return { roots: [], despite: ['"mtls":{"mode":"STRICT"}', '"name":"istio-proxy"'] };
  },
});
