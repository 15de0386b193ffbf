import { createAuthority, scenario } from '@/e2e/lab';
import { generateKeys } from '@/e2e/lab/pki';

export default scenario({
  title: 'A chart upgrade makes a new CA of the same name, ahead of the pods',
  source: 'https://github.com/aws/eks-charts/issues/555',
  async stage(lab) {
    const render = async () => createAuthority('aws-load-balancer-controller-ca', { keys: await generateKeys('rsa') });
    const metadata = { annotations: { 'meta.helm.sh/release-name': 'platform' } };
    const operator = await lab.operator({
      name: 'aws-load-balancer-controller',
      replicas: 2,
      metadata,
      webhook: { ca: await render() },
    });
    const ca = await render();
    await operator.webhook.store(await operator.webhook.issue({ age: 0 }, ca));
    await operator.webhook.trust(ca);
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'certificate/stale',
          object: operator.ref,
          says: ['another CA of the same name'],
          fix: [`rollout restart deployment/${operator.name}`],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
