import { refTo, scenario } from '@/e2e/lab';
import { atLatest, condition, Olm } from './_olm';

const NAME = 'ibm-zen-operator';

export default scenario({
  title: 'A Subscription is moved to a channel that only another catalog carries',
  source: 'https://github.com/IBM/operand-deployment-lifecycle-manager/pull/1054',
  async stage(lab) {
    const olm = await Olm.in(lab, 'ibm-common-services');
    await olm.install(NAME, '5.1.4');
    const message = `constraints not satisfiable: no operators found in channel v6.0 of package ${NAME} in the catalog referenced by subscription ${NAME}, subscription ${NAME} exists`;
    const installed = atLatest(`${NAME}.v5.1.4`);
    const subscription = await olm.subscription(
      NAME,
      { ...installed, conditions: [condition('ResolutionFailed', 'ConstraintsNotSatisfiable', message)] },
      { channel: 'v6.0' },
    );
    return {
      roots: [
        {
          code: 'olm/channel-not-found',
          object: refTo(subscription),
          says: ['v6.0'],
          fix: ['Set spec.channel', `get packagemanifests ${NAME}`],
        },
      ],
      repair: () => olm.subscription(NAME, { ...installed, conditions: [] }, { channel: 'v4.4' }),
    };
  },
});
