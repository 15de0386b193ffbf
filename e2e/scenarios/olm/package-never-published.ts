import { refTo, scenario } from '@/e2e/lab';
import { condition, Olm } from './_olm';

const NAME = 'group-sync-operator';

export default scenario({
  title: 'A Subscription asks a healthy catalog for a package that it does not carry',
  source: 'https://github.com/redhat-cop/group-sync-operator/issues/307',
  async stage(lab) {
    const olm = await Olm.in(lab, NAME);
    const message = `constraints not satisfiable: subscription ${NAME} exists, no operators found in package ${NAME} in the catalog referenced by subscription ${NAME}`;
    const conditions = [
      condition(
        'CatalogSourcesUnhealthy',
        'AllCatalogSourcesHealthy',
        'all available catalogsources are healthy',
        'False',
      ),
      { type: 'ResolutionFailed', status: 'True', reason: 'ConstraintsNotSatisfiable', message },
    ];
    const subscription = await olm.subscription(
      NAME,
      { conditions },
      { channel: 'alpha', installPlanApproval: 'Manual' },
    );
    return {
      roots: [
        {
          code: 'olm/package-not-found',
          object: refTo(subscription),
          says: [NAME],
          fix: ['spec.name', 'a catalog that has it'],
        },
      ],
      repair: () => lab.api.delete(subscription),
    };
  },
});
