import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, condition, Olm } from './_olm';

const NAME = 'datadog-operator';
const [OLD, NEW] = [`${NAME}.v1.7.0`, `${NAME}.v1.8.0`];

export default scenario({
  title: 'A stored CRD version blocks an upgrade',
  source: 'https://github.com/DataDog/datadog-operator/issues/1389',
  async stage(lab) {
    const olm = await Olm.in(lab, NAME);
    const kind = { group: 'datadoghq.com', kind: 'DatadogAgent' };
    await lab.crd({ ...kind, versions: ['v1alpha1', 'v2alpha1'] });
    const operator = await lab.operator({ name: NAME, crd: { ...kind, versions: ['v2alpha1', 'v1alpha1'] } });
    const crd = await lab.crd(operator.crd);
    await Promise.all([operator.resource('datadog'), olm.csv(OLD, operator)]);

    const message = `risk of data loss updating "${crd.metadata.name}": new CRD removes version v1alpha1 that is listed as a stored version on the existing CRD`;
    const conditions = [condition('Installed', 'InstallComponentFailed', message, 'False')];
    const plan = await olm.plan('install-7xq2d', [NEW], { phase: 'Failed', conditions });
    await olm.subscription(NAME, {
      state: 'UpgradePending',
      installedCSV: OLD,
      currentCSV: NEW,
      installPlanRef: { name: plan.metadata.name },
      conditions: [condition('InstallPlanFailed', 'InstallComponentFailed', message)],
    });
    olm.once(
      async () => !(await lab.api.get(plan)) && (await lab.api.get(crd))?.status.storedVersions.length === 1,
      () => Promise.all([olm.csv(NEW, operator), olm.subscription(NAME, { ...atLatest(NEW), conditions: [] })]),
    );
    return {
      roots: [
        {
          code: 'olm/stored-version',
          object: refOf(crd),
          severity: 'warning',
          says: ['v1alpha1'],
          fix: ['storedVersions'],
        },
      ],
      repair: 'suggested',
    };
  },
});
