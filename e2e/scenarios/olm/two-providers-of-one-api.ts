import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, condition, Olm } from './_olm';

const [INSTALLED, WANTED] = ['relay-community.v1.4.0', 'relay-enterprise.v2.0.0'];

export default scenario({
  title: 'A second Subscription brings another provider of the same API',
  async stage(lab) {
    const olm = await Olm.in(lab, 'relay-system');
    const { operator } = await olm.install('relay-community', '1.4.0');
    const [existing, offered] = [olm.existing(INSTALLED), olm.bundle(WANTED)];
    const message = `constraints not satisfiable: subscription relay-enterprise requires ${offered}, subscription relay-community requires ${existing}, ${existing} and ${offered} provide ${operator.crd.kind} (${operator.crd.group}/v1)`;
    const conditions = [condition('ResolutionFailed', 'ConstraintsNotSatisfiable', message)];
    await olm.subscription('relay-community', { ...atLatest(INSTALLED), conditions });
    const second = await olm.subscription('relay-enterprise', { conditions });
    olm.once(
      async () => !(await lab.api.get(second)),
      () => olm.subscription('relay-community', { ...atLatest(INSTALLED), conditions: [] }),
    );
    return {
      roots: [
        {
          code: 'olm/api-conflict',
          object: refOf(second),
          says: ['relay-community'],
          fix: [`delete subscription.operators.coreos.com/${second.metadata.name}`],
          symptoms: ['olm/subscription-blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
