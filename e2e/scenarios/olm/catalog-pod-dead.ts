import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { catalogSource, condition, Olm } from './_olm';

const NAME = 'platform-catalog';
const IMAGE = 'registry.example/platform/catalog:v3';

export default scenario({
  title: 'A catalog pod dies with its node, and OLM does not replace it',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/2709',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('platform-operators'), lab.install('olm')]);
    const catalog = await catalogSource(lab, home, NAME, 'TRANSIENT_FAILURE', { image: IMAGE });
    const registry = await lab.workload({
      kind: 'Pod',
      name: `${NAME}-q8w4n`,
      namespace: home,
      image: IMAGE,
      labels: { 'olm.catalogSource': NAME },
      container: { name: 'registry-server' },
      state: { evicted: 'Pod was terminated in response to imminent node shutdown.' },
    });
    await lab.api.setStatus(registry.object, { reason: 'Terminated' });
    const olm = await Olm.in(lab, home, catalog);
    const message = `error using catalog ${NAME} (in namespace ${home}): failed to list bundles: rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing dial tcp 10.96.41.7:50051: connect: connection refused"`;
    const conditions = [condition('ResolutionFailed', 'ErrorPreventedResolution', message)];
    const subscription = await olm.subscription('mail-operator', { conditions });
    olm.once(
      async () => !(await lab.api.get(registry.object)),
      () => Promise.all([lab.api.delete(subscription), catalogSource(lab, home, NAME, 'READY', { image: IMAGE })]),
    );
    return {
      roots: [{ code: 'olm/catalog-unreachable', object: refOf(catalog), says: [registry.name], fix: [/delete pod/i] }],
      repair: 'suggested',
    };
  },
});
