import { crashLoop, klog, render, scenario, zap } from '@/e2e/lab';

export default scenario({
  title: 'A chart with webhooks off mounts no certificate, and the binary starts its webhook server anyway',
  source: 'https://github.com/AbdelrhmanHamouda/locust-k8s-operator/issues/317',
  async stage(lab) {
    const log = [
      zap('info', 'Starting webhook server', { logger: 'controller-runtime.webhook' }),
      zap('info', 'Stopping and waiting for non leader election runnables'),
      klog(
        'E',
        'error retrieving resource lock locust-operator/locust-operator-lock: client rate limiter Wait returned an error: context canceled',
        'leaderelection.go:436',
      ),
      zap('info', 'Wait completed, proceeding to shutdown the manager'),
      zap('error', 'problem running manager', {
        logger: 'setup',
        error: 'open /tmp/k8s-webhook-server/serving-certs/tls.crt: no such file or directory',
      }),
    ].map((line) => render(line));
    const operator = await lab.operator({
      name: 'locust-operator',
      crd: { group: 'locust.io', kind: 'LocustTest' },
      state: crashLoop(log),
    });
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          object: operator.ref,
          narrowed: true,
          says: ['tls.crt'],
          fix: ['mounted at that path', 'turn that server off'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
