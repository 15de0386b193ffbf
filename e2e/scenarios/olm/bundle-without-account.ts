import { manifest, refTo, scenario } from '@/e2e/lab';
import { atLatest, condition, Olm } from './_olm';
import { pendingCsv } from './_pending-csv';

const NAME = 'trivy-operator';
const CSV = `${NAME}.v0.16.3`;

export default scenario({
  title: 'A CSV stays Pending for a ServiceAccount that its install never made',
  source: 'https://github.com/aquasecurity/trivy-operator/issues/1584',
  async stage(lab) {
    const olm = await Olm.in(lab, 'trivy-system');
    const account = manifest('v1/ServiceAccount', olm.namespace, lab.name(NAME));
    const csv = await pendingCsv(lab, olm.namespace, CSV, NAME, {
      kind: 'ServiceAccount',
      name: account.metadata.name,
      status: 'NotPresent',
      message: 'Service account does not exist',
    });
    const conditions = [{ ...condition('Installed', ''), reason: undefined }];
    const plan = await olm.plan('install-k2v7n', [CSV], { phase: 'Complete', conditions });
    const installPlanRef = { name: plan.metadata.name, namespace: olm.namespace };
    const subscription = await olm.subscription(NAME, { ...atLatest(CSV), installPlanRef });
    olm.onceMadeAgain(subscription, () => olm.install(NAME, '0.16.3'));
    return {
      roots: [
        {
          code: 'olm/requirement-unmet',
          object: refTo(csv),
          alsoAt: [refTo(account)],
          says: [/service ?account/i, NAME],
          fix: [`delete clusterserviceversions ${CSV}`, 'replace --force'],
        },
      ],
      repair: 'suggested',
    };
  },
});
