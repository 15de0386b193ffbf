import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { Olm, SUCCEEDED } from './_olm';

const NAME = 'namespace-configuration-operator';

export default scenario({
  title: 'A new version rejects the install mode of its OperatorGroup',
  source: 'https://github.com/redhat-cop/namespace-configuration-operator/issues/88',
  async stage(lab) {
    const olm = await Olm.in(lab, NAME);
    const group = await olm.group('global-operators', { targetNamespaces: [olm.namespace] });
    const message = 'OwnNamespace InstallModeType not supported, cannot configure to watch own namespace';
    const failed = { phase: 'Failed', reason: 'UnsupportedOperatorGroup', message };
    const { csv } = await olm.install(NAME, '1.0.0', failed, { modes: ['AllNamespaces'] });
    olm.once(
      async () => !(await lab.api.get(group))?.spec.targetNamespaces,
      () => lab.api.setStatus(csv, SUCCEEDED),
    );
    return {
      roots: [
        {
          code: 'olm/operator-group-unfit',
          object: refOf(group),
          says: ['OwnNamespace', 'AllNamespaces'],
          fix: ['all namespaces'],
        },
      ],
      repair: 'suggested',
    };
  },
});
