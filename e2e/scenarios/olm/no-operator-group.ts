import { manifest, refTo, scenario } from '@/e2e/lab';
import { catalogSource, condition, Olm } from './_olm';

const NAME = 'ploigos-software-factory-operator';
const CSV = `${NAME}.v0.3.2`;

export default scenario({
  title: 'A Subscription applied by hand stays pending in a namespace without an OperatorGroup',
  source: 'https://github.com/ploigos/ploigos-software-factory-operator/issues/181',
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('devsecops'), lab.install('olm')]);
    const olm = await Olm.in(lab, home, await catalogSource(lab, home, 'redhatgov-operators'));
    await lab.api.delete(manifest('operators.coreos.com/v1/OperatorGroup', home, 'global-operators'));
    // The OLM of OpenShift 4.7 gives the reason only in its own log.
    const plan = await olm.plan('install-h6t9c', [CSV], { phase: 'Installing' });
    const subscription = await olm.subscription(
      NAME,
      {
        state: 'UpgradePending',
        currentCSV: CSV,
        installPlanRef: { kind: 'InstallPlan', namespace: home, name: plan.metadata.name },
        conditions: [
          condition(
            'CatalogSourcesUnhealthy',
            'AllCatalogSourcesHealthy',
            'all available catalogsources are healthy',
            'False',
          ),
          condition('InstallPlanPending', 'Installing'),
        ],
      },
      { channel: 'alpha', installPlanApproval: 'Automatic' },
    );
    return {
      roots: [
        {
          code: 'olm/operator-group-missing',
          object: { kind: 'Namespace', name: home },
          alsoAt: [refTo(subscription)],
          says: [/operator ?group/i],
          fix: [/operator ?group/i],
        },
      ],
      async repair() {
        await olm.group('devsecops', { targetNamespaces: [home] });
        await lab.api.setStatus(plan, { phase: 'Complete' });
        await olm.install(NAME, '0.3.2');
        await lab.api.setStatus(subscription, { conditions: [] });
      },
    };
  },
});
