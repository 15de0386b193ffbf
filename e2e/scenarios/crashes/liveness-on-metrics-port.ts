import { crashLoop, klog, render, scenario, zap } from '@/e2e/lab';

const NAME = 'percona-server-mongodb-operator';

export default scenario({
  title: 'A manifest probes the metrics port, which does not answer until the operator leads',
  source: 'https://github.com/percona/percona-server-mongodb-operator/issues/2362',
  async stage(lab) {
    const operator = await lab.operator({
      name: NAME,
      image: `percona/${NAME}:1.22.0`,
      crd: { group: 'psmdb.percona.com', kind: 'PerconaServerMongoDB' },
      container: {
        name: NAME,
        ports: [{ name: 'metrics', containerPort: 8080 }],
        livenessProbe: { failureThreshold: 3, httpGet: { path: '/metrics', port: 'metrics' } },
      },
    });
    const log = [
      zap('info', 'Manager starting up', { logger: 'setup' }),
      zap('info', 'starting server', { name: 'health probe', addr: '[::]:8081' }),
      zap('info', 'Serving metrics server', { logger: 'controller-runtime.metrics', bindAddress: ':8080' }),
      klog(
        'I',
        `attempting to acquire leader lease ${operator.namespace}/${operator.lock.ref.name}...`,
        'leaderelection.go:257',
      ),
      zap('info', 'Stopping and waiting for non leader election runnables'),
      zap('info', 'Wait completed, proceeding to shutdown the manager'),
    ].map((line) => render(line));
    const crashing = crashLoop(log, 0, 'Completed');
    await operator.setState(({ ip }) => ({
      ...crashing,
      warnings: {
        ...crashing.warnings,
        Unhealthy: `Liveness probe failed: Get "http://${ip}:8080/metrics": context deadline exceeded (Client.Timeout exceeded while awaiting headers)`,
      },
    }));
    await operator.lock.freeze();
    for (const { object } of operator.pods) {
      const event = await lab.warn(object, 'Killing', `Container ${NAME} failed liveness probe, will be restarted`);
      await lab.api.patch(event, { type: 'Normal' });
    }
    return {
      roots: [
        {
          code: 'workload/liveness-killed',
          object: operator.ref,
          says: [/metrics|8080/],
          fix: [/probe/i, '"port":8081'],
        },
      ],
      async repair() {
        const livenessProbe = { httpGet: { path: '/healthz', port: 8081 } };
        await operator.repair();
        await operator.patch({
          spec: { template: { spec: { containers: [{ ...operator.podSpec.containers[0], livenessProbe }] } } },
        });
        await operator.settled();
        await operator.lock.resume();
      },
    };
  },
});
