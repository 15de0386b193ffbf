import { createIdentity, scenario } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';

export default scenario({
  title: 'The webhook keeps serving the certificate that it loaded at start',
  source: 'https://github.com/rook/rook/issues/10719',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rook-ceph-operator',
      namespace: 'rook-ceph',
      age: 91 * DAY,
      webhook: { service: 'rook-ceph-admission-controller' },
    });
    const { webhook } = operator;
    await webhook.serve(await createIdentity({ dns: [webhook.host], age: 91 * DAY, left: -HOUR }));
    await webhook.store(await createIdentity({ dns: [webhook.host], age: 30 * DAY, left: 60 * DAY }));
    await webhook.trust(webhook.stored);
    await operator.refusal();
    return {
      roots: [
        {
          code: 'certificate/stale',
          object: operator.ref,
          severity: 'critical',
          says: ['expired', 'is good'],
          fix: [`rollout restart deployment/${operator.name}`],
        },
      ],
      repair: 'suggested',
    };
  },
});
