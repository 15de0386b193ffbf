import { refTo, scenario } from '@/e2e/lab';
import { Olm } from './_olm';

const GONE = 'retired-operators';

export default scenario({
  title: 'The resolver still dials a catalog that was deleted, and fails every Subscription of a namespace',
  source: 'https://github.com/openshift/operator-framework-olm/pull/842',
  async stage(lab) {
    const olm = await Olm.in(lab, 'shared-operators');
    const resolver = await lab.workload({
      name: 'catalog-operator',
      namespace: 'openshift-operator-lifecycle-manager',
      labels: { app: 'catalog-operator' },
      container: { name: 'catalog-operator', command: ['/bin/catalog'], args: ['--namespace', olm.namespace] },
    });
    const installs = await Promise.all([
      olm.install('web-terminal', '1.9.0'),
      olm.install('devworkspace-operator', '0.30.0'),
    ]);
    const message = `failed to populate resolver cache from source ${GONE}/${olm.namespace}: failed to list bundles: rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing dial tcp: lookup ${GONE}.${olm.namespace}.svc on 172.30.0.10:53: no such host"`;
    const report = (conditions: object[]) =>
      Promise.all(installs.map(({ subscription }) => lab.api.setStatus(subscription, { conditions })));
    await report([{ type: 'ResolutionFailed', status: 'True', reason: 'ErrorPreventedResolution', message }]);
    return {
      roots: [
        {
          code: 'olm/resolution-stale',
          object: resolver.ref,
          alsoAt: installs.map(({ subscription }) => refTo(subscription)),
          narrowed: true,
          says: [GONE],
          fix: [`rollout restart deployment/${resolver.name}`],
        },
      ],
      async repair() {
        await resolver.replacePods();
        await report([]);
      },
    };
  },
});
