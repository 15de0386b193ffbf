import { scenario } from '@/e2e/lab';
import { Olm, SUCCEEDED } from './_olm';

export default scenario({
  title: 'A CSV that succeeded lists its optional minKubeVersion as a requirement that is NotPresent',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/1093',
  async stage(lab) {
    const olm = await Olm.in(lab, 'network-addons');
    const requirement = {
      group: 'operators.coreos.com',
      version: 'v1alpha1',
      kind: 'ClusterServiceVersion',
      name: 'network-addons-operator.v0.9.0',
      status: 'NotPresent',
      message: 'CSV missing minimum kube version specification',
    };
    await olm.install('network-addons-operator', '0.9.0', { ...SUCCEEDED, requirementStatus: [requirement] });
    return { roots: [], despite: ['"status":"NotPresent"', requirement.message] };
  },
});
