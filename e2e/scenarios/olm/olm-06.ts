import { scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { Olm } from './_olm';

const CSV = 'jenkins-operator.v0.3.0';

export default scenario({
  title: 'An Automatic Subscription waits for manual approval',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/1859',
  async stage(lab) {
    const olm = await Olm.in(lab, 'ci-operators');
    const sibling = await olm.install('etcd-store', '0.9.4');
    await lab.api.patch(sibling.subscription, { spec: { installPlanApproval: 'Manual' } });
    const plan = await olm.plan(
      'install-m4vbn',
      [CSV],
      { phase: 'RequiresApproval' },
      { approval: 'Manual', approved: false },
    );
    const waiting = { state: 'UpgradePending', currentCSV: CSV, installPlanRef: { name: plan.metadata.name } };
    const held = await olm.subscription('jenkins-operator', waiting, { installPlanApproval: 'Automatic' });
    olm.once(
      async () => (await lab.api.get(plan))?.spec.approved,
      () => olm.install('jenkins-operator', '0.3.0'),
    );
    return {
      roots: [
        {
          code: 'olm/held-by-sibling',
          object: refOf(held),
          says: ['etcd-store is Manual'],
          fix: ['separate namespaces'],
        },
      ],
      repair: 'suggested',
    };
  },
});
