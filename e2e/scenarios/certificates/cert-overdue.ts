import { scenario } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';

export default scenario({
  title: 'A certificate that nothing renews has five days left of its year',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'license-operator',
      webhook: { certificate: { age: 360 * DAY, left: 5 * DAY } },
    });
    const { webhook } = operator;
    return {
      roots: [
        {
          code: 'certificate/renewal-overdue',
          object: webhook.secretRef,
          severity: 'warning',
          says: ['nothing is known to renew it'],
          fix: ['new certificate', `secret/${webhook.secretRef.name}`],
        },
      ],
      async repair() {
        await webhook.store(await webhook.issue());
        await operator.replacePods();
      },
    };
  },
});
