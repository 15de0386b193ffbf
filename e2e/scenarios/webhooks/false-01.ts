import { goLog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'The webhook logs handshakes that the peer hung up on',
  source: 'https://github.com/open-policy-agent/gatekeeper/issues/2142',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'gatekeeper-controller-manager',
      namespace: 'gatekeeper-system',
      replicas: 2,
      webhook: true,
    });
    await operator.keepLogging(goLog('http: TLS handshake error from 192.0.2.1:43120: EOF'));
    return { roots: [], despite: [/TLS handshake error from \S+ EOF/] };
  },
});
