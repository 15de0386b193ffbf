import { scenario } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';
import { condition, manageWithCertManager } from './_cert-manager';

export default scenario({
  title: 'The certificate expired because its Issuer lost its CA',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'volume-operator',
      webhook: { certificate: { age: 90 * DAY, left: -HOUR } },
    });
    const { webhook } = operator;
    const { issuer } = await manageWithCertManager(webhook);
    const failure = condition(
      'Ready',
      'False',
      'ErrGetKeyPair',
      'Error getting keypair for CA issuer: secret "webhook-ca" not found',
    );
    await lab.api.setStatus(issuer, { conditions: [failure] });
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'reconcile/object-missing',
          object: { kind: 'Secret', namespace: issuer.metadata.namespace, name: 'webhook-ca' },
          severity: 'critical',
          says: ['webhook-issuer'],
          fix: [/(create|restore) .*Secret/i],
          symptoms: [
            'certificate/issuer-not-ready',
            'certificate/not-issued',
            'certificate/expired',
            'reconcile/blocked',
          ],
        },
      ],
      async repair() {
        await webhook.store(await webhook.issue());
        await manageWithCertManager(webhook);
        await webhook.serve(webhook.stored);
      },
    };
  },
});
