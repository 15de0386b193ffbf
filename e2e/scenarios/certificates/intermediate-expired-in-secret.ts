import { scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';
import { manageWithCertManager, runCertManager } from './_cert-manager';

export default scenario({
  title: 'The intermediate in a Secret has expired, and cert-manager goes by the leaf, which is valid',
  async stage(lab) {
    const operator = await lab.operator({ name: 'audit-trail-operator', webhook: true });
    const { webhook } = operator;
    const intermediate = await webhook.ca.issue({ commonName: 'audit-intermediate', ca: true, left: -HOUR });
    await webhook.store(await webhook.issue({}, intermediate));
    await webhook.serve(webhook.stored);
    const { certificate } = await manageWithCertManager(webhook);
    runCertManager(webhook, certificate);
    return {
      roots: [
        {
          code: 'certificate/expired',
          object: webhook.secretRef,
          severity: 'critical',
          says: ['audit-intermediate'],
          fix: ['"type":"Issuing"', '{.status.revision}=2', 'rollout restart'],
        },
      ],
      repair: 'suggested',
    };
  },
});
