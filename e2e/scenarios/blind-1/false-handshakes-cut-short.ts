import { goLog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'A working policy webhook logs handshakes that the API server drops',
  source: 'https://github.com/sighupio/module-policy/issues/89',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'gatekeeper-controller-manager',
      namespace: 'gatekeeper-system',
      replicas: 2,
      image: 'openpolicyagent/gatekeeper:v3.9.2',
      crd: { group: 'templates.gatekeeper.sh', kind: 'ConstraintTemplate', scope: 'Cluster' },
      lock: [],
      webhook: { name: 'validation.gatekeeper.sh', service: 'gatekeeper-webhook-service', port: 8443 },
    });
    await operator.resource('k8srequiredlabels', { status: { created: true } });
    await operator.keepLogging((at) =>
      goLog(`http: TLS handshake error from 172.16.0.3:${40_000 + (at % 9973)}: EOF`)(at),
    );
    return { roots: [], despite: ['TLS handshake error'] };
  },
});
