import { refTo, scenario } from '@/e2e/lab';
import { condition, manageWithCertManager } from './_cert-manager';

const MESSAGE =
  'Issuing certificate as Secret contains invalid private key data: error parsing pkcs#8 private key: x509: failed to parse private key (use ParsePKCS1PrivateKey instead for this key format)';

export default scenario({
  title: 'An operator and cert-manager keep rewriting one Secret, each with its own key format',
  source: 'https://github.com/kyverno/kyverno/issues/12141',
  async stage(lab) {
    const operator = await lab.operator({ name: 'rekeyed-kyverno', webhook: true });
    const { webhook } = operator;
    const { certificate } = await manageWithCertManager(webhook);
    await lab.api.patch(certificate, { spec: { privateKey: { encoding: 'PKCS8' } } });
    await lab.api.setStatus(certificate, {
      revision: 29560,
      nextPrivateKeySecretName: 'serving-cert-kpzq5',
      conditions: [
        condition('Ready', 'False', 'InvalidKeyPair', MESSAGE),
        condition('Issuing', 'True', 'InvalidKeyPair', MESSAGE),
      ],
    });
    return {
      roots: [
        {
          code: 'certificate/not-issued',
          object: refTo(certificate),
          alsoAt: [webhook.secretRef],
          says: [/private key|InvalidKeyPair/],
          fix: [webhook.secretRef.name, 'one writer'],
        },
      ],
      repair: () => lab.api.setStatus(certificate, { conditions: [condition('Ready', 'True', 'Ready')] }),
    };
  },
});
