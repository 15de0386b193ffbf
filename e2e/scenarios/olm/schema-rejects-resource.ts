import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, condition, Olm } from './_olm';

const NAME = 'hpe-csi-operator';
const [OLD, NEW] = [`${NAME}.v2.1.0`, `${NAME}.v2.2.0`];

export default scenario({
  title: "An existing resource does not fit the new bundle's schema",
  source: 'https://github.com/hpe-storage/csi-driver/issues/322',
  async stage(lab) {
    const olm = await Olm.in(lab, 'hpe-csi-driver');
    const crd = { group: 'storage.hpe.com', kind: 'HPECSIDriver' };
    const operator = await lab.operator({ name: NAME, namespace: olm.namespace, crd });
    const status = { conditions: [condition('Deployed', 'InstallSuccessful')] };
    const [driver] = await Promise.all([operator.resource('csi-driver', { status }), olm.csv(OLD, operator)]);
    const message = `error validating existing CRs against new CRD's schema for "hpecsidrivers.storage.hpe.com": error validating custom resource against new schema for HPECSIDriver ${olm.namespace}/csi-driver: [[].spec.csp: Required value, [].spec.controller: Required value, [].spec.node: Required value]`;
    const conditions = [condition('Installed', 'InstallComponentFailed', message, 'False')];
    const plan = await olm.plan('install-m5v9c', [NEW], { phase: 'Failed', message, conditions });
    await olm.subscription(NAME, {
      state: 'UpgradePending',
      installedCSV: OLD,
      currentCSV: NEW,
      installPlanRef: { name: plan.metadata.name },
      conditions: [condition('InstallPlanFailed', 'InstallComponentFailed', message)],
    });
    return {
      roots: [
        {
          code: 'olm/plan-failed',
          object: refOf(driver),
          says: ['spec.csp'],
          fix: [`${olm.namespace}/${driver.metadata.name} fit the new schema`, 'new plan'],
        },
      ],
      async repair() {
        await Promise.all([lab.api.delete(plan), olm.csv(NEW, operator)]);
        await olm.subscription(NAME, { ...atLatest(NEW), conditions: [] });
      },
    };
  },
});
