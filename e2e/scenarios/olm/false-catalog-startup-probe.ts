import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { catalogSource, Olm } from './_olm';

const NAME = 'large-catalog';
const IMAGE = 'registry.example/large/catalog:v4.18';

export default scenario({
  title: 'Each new pod of a large catalog fails its startup probe before it comes up',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/pull/3784',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('large-marketplace'), lab.install('olm')]);
    const spec = { image: IMAGE, updateStrategy: { registryPoll: { interval: '10m' } } };
    const catalog = await catalogSource(lab, home, NAME, 'READY', spec);
    const startupProbe = { exec: { command: ['grpc_health_probe', '-addr=:50051'] }, failureThreshold: 10 };
    const warnings = { Unhealthy: 'Startup probe failed: timeout: failed to connect service ":50051" within 1s' };
    const pod = { kind: 'Pod', namespace: home, image: IMAGE } as const;
    const container = { name: 'registry-server', startupProbe };
    await lab.workload({
      ...pod,
      name: `${NAME}-h2t6d`,
      labels: { 'olm.catalogSource': NAME },
      container,
      age: 2 * MINUTE,
      state: { age: 2 * MINUTE, warnings },
    });
    await (await Olm.in(lab, home, catalog)).install('invoice-operator', '2.3.0');
    return { roots: [], despite: [warnings.Unhealthy] };
  },
});
