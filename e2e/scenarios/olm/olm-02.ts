import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { Olm, SUCCEEDED } from './_olm';

const FAILED = {
  phase: 'Failed',
  reason: 'TooManyOperatorGroups',
  message: "csv created in namespace with multiple operatorgroups, can't pick one automatically",
};

export default scenario({
  title: 'A second OperatorGroup fails every operator of a namespace',
  source: 'https://github.com/opendatahub-io/opendatahub-operator/issues/114',
  async stage(lab) {
    const olm = await Olm.in(lab, 'openshift-operators');
    const installs = await Promise.all([
      olm.install('opendatahub-operator', '0.9.0', FAILED),
      olm.install('jaeger-product', '1.20.2', FAILED),
    ]);
    const extra = await olm.group('opendatahub');
    olm.once(
      async () => !(await lab.api.get(extra)),
      () => Promise.all(installs.map(({ csv }) => lab.api.setStatus(csv, SUCCEEDED))),
    );
    return {
      roots: [
        {
          code: 'olm/operator-group-doubled',
          object: refOf(extra),
          says: ['global-operators'],
          fix: [`delete operatorgroup.operators.coreos.com/${extra.metadata.name}`],
          symptoms: ['olm/csv-not-ready'],
        },
      ],
      repair: 'suggested',
    };
  },
});
