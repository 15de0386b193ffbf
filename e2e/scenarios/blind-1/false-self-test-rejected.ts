import { scenario } from '@/e2e/lab';
import { toIso } from '@/lib/text/time';

export default scenario({
  title: 'A control plane tests its webhook with a bad object, and logs the rejection',
  // The maintainers explain the self-test in istio/api pull 2962.
  source: 'https://github.com/istio/istio/issues/42788',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'istiod',
      namespace: 'mesh-control',
      image: 'docker.io/istio/pilot:1.16.1',
      container: { name: 'discovery' },
      crd: { group: 'networking.istio.io', kind: 'Gateway', versions: ['v1beta1'] },
      webhook: { name: 'rev.validation.istio.io', service: 'istiod', port: 15017 },
    });
    const servers = [{ hosts: ['*'], port: { name: 'http', number: 80, protocol: 'HTTP' } }];
    await operator.resource('public', { spec: { selector: { istio: 'ingressgateway' }, servers }, status: undefined });
    await operator.keepLogging((at) =>
      JSON.stringify({
        level: 'info',
        time: toIso(at),
        scope: 'validationServer',
        msg: 'configuration is invalid: gateway must have at least one server',
      }),
    );
    return { roots: [], despite: ['configuration is invalid'] };
  },
});
