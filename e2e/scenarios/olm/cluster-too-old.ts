import { refTo, scenario } from '@/e2e/lab';
import { atLatest, Olm } from './_olm';
import { pendingCsv } from './_pending-csv';

const CSV = 'metering-operator.v4.6.0';

export default scenario({
  title: 'A bundle needs a newer Kubernetes than the cluster runs',
  source: 'https://github.com/kube-reporting/metering-operator/pull/1317',
  async stage(lab) {
    const olm = await Olm.in(lab, 'openshift-metering');
    const message = 'CSV version requirement not met: minKubeVersion (1.35.0) > server version (1.34.0)';
    const unmet = {
      group: 'operators.coreos.com',
      version: 'v1alpha1',
      kind: 'ClusterServiceVersion',
      name: CSV,
      status: 'PresentNotSatisfied',
      message,
    };
    const csv = await pendingCsv(lab, olm.namespace, CSV, 'metering-operator', unmet);
    await lab.api.patch(csv, { spec: { minKubeVersion: '1.35.0' } });
    const subscription = await olm.subscription('metering-ocp', atLatest(CSV));
    return {
      roots: [
        {
          code: 'olm/requirement-unmet',
          object: refTo(csv),
          alsoAt: [refTo(subscription)],
          says: ['minKubeVersion'],
          fix: ['Upgrade the cluster', 'older version'],
        },
      ],
      repair: () => Promise.all([lab.api.delete(subscription), lab.api.delete(csv)]),
    };
  },
});
