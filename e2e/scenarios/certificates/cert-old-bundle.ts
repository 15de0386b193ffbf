import { createAuthority, scenario } from '@/e2e/lab';

export default scenario({
  title: 'The certificate was rotated, and the caBundle was not',
  async stage(lab) {
    const operator = await lab.operator({ name: 'policy-operator', webhook: true });
    await operator.webhook.trust(await createAuthority('policy-ca-2019'));
    await operator.complainOfAdmission();
    return {
      roots: [
        {
          code: 'certificate/untrusted',
          object: operator.webhook.ref,
          fix: ['the CA under ca.crt'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
