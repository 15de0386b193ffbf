import { refTo, scenario } from '@/e2e/lab';
import { manageWithCertManager, runCertManager } from './_cert-manager';

export default scenario({
  title: "The Certificate lacks the release prefix that the webhook's Service has",
  source: 'https://github.com/zilliztech/milvus-operator/pull/513',
  async stage(lab) {
    const dns = ['svc', 'svc.cluster.local'].map(
      (suffix) => `milvus-operator-webhook-service.${lab.name('milvus-operator')}.${suffix}`,
    );
    const { webhook } = await lab.operator({
      name: 'milvus-operator',
      webhook: { service: 'prod-milvus-operator-webhook-service', certificate: { dns } },
    });
    const { certificate } = await manageWithCertManager(webhook, dns);
    runCertManager(webhook, certificate);
    return {
      roots: [
        {
          code: 'certificate/name-mismatch',
          object: refTo(certificate),
          severity: 'critical',
          says: [`not for ${webhook.host}`],
          fix: ['dnsNames', '{.status.revision}=2', 'rollout restart'],
        },
      ],
      repair: 'suggested',
    };
  },
});
