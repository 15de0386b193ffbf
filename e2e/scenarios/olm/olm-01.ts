import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, condition, Olm } from './_olm';

const NAME = 'cert-utils-operator';
const CSV = `${NAME}.v1.3.9`;

export default scenario({
  title: 'A reinstall collides with its own leftover CSV',
  source: 'https://github.com/redhat-cop/cert-utils-operator/issues/131',
  async stage(lab) {
    const olm = await Olm.in(lab, NAME);
    const operator = await lab.operator({ name: NAME });
    const csv = await olm.csv(CSV, operator);
    const offered = olm.bundle(CSV, 'alpha');
    const message = `constraints not satisfiable: ${olm.existing(CSV)} and ${offered} originate from package ${NAME}, subscription ${NAME} requires ${offered}, subscription ${NAME} exists, clusterserviceversion ${CSV} exists and is not referenced by a subscription`;
    const conditions = [condition('ResolutionFailed', 'ConstraintsNotSatisfiable', message)];
    await olm.subscription(NAME, { conditions }, { channel: 'alpha' });
    olm.once(
      async () => !(await lab.api.get(csv)),
      () =>
        Promise.all([
          olm.csv(CSV, operator),
          olm.subscription(NAME, { ...atLatest(CSV), conditions: [] }, { channel: 'alpha' }),
        ]),
    );
    return {
      roots: [
        {
          code: 'olm/orphaned-csv',
          object: refOf(csv),
          says: ['no Subscription'],
          fix: [`delete clusterserviceversion.operators.coreos.com/${CSV}`],
        },
      ],
      repair: 'suggested',
    };
  },
});
