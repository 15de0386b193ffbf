import { manifest, scenario } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';

export default scenario({
  title: 'A seven-day certificate has little more than a day left, as it is meant to',
  source: 'https://github.com/aws/karpenter-provider-aws/issues/3067',
  async stage(lab) {
    const { webhook, namespace } = await lab.operator({
      name: 'karpenter',
      webhook: { service: 'karpenter', certificate: { age: 5.8 * DAY, left: 1.2 * DAY } },
    });
    const { stored, ca, secret, secretRef } = webhook;
    const data = { 'server-cert.pem': stored.bundle, 'server-key.pem': btoa(stored.key), 'ca-cert.pem': ca.bundle };
    await lab.api.delete(secret);
    await lab.apply(manifest('v1/Secret', namespace, secretRef.name, { data }));
    return { roots: [], despite: ['"server-cert.pem"'] };
  },
});
