import { ago, type Manifest, manifest, type Webhook } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';

export function condition(type: string, status: 'True' | 'False', reason: string, message = ''): Manifest {
  return { type, status, reason, message, lastTransitionTime: ago(DAY) };
}

/** Adds the Issuer and the Certificate that would have made a webhook's stored certificate. */
export async function manageWithCertManager(webhook: Webhook, dnsNames = [webhook.host]) {
  const { lab, namespace } = webhook.workload;
  const { name: secretName } = webhook.secretRef;
  const { notBefore, notAfter } = webhook.stored.certificate;
  const renewalTime = new Date(+notAfter - (+notAfter - +notBefore) / 3);
  await lab.install('cert-manager');
  const issuer = await lab.apply(
    manifest('cert-manager.io/v1/Issuer', namespace, 'webhook-issuer', {
      spec: { ca: { secretName: 'webhook-ca' } },
      status: { conditions: [condition('Ready', 'True', 'KeyPairVerified')] },
    }),
  );
  const certificate = await lab.apply(
    manifest('cert-manager.io/v1/Certificate', namespace, 'serving-cert', {
      spec: { secretName, dnsNames, issuerRef: { name: issuer.metadata.name, kind: 'Issuer' } },
      status: { notBefore, notAfter, renewalTime, conditions: [condition('Ready', 'True', 'Ready')] },
    }),
  );
  const annotate = (object: Manifest, annotations: Manifest) => lab.api.patch(object, { metadata: { annotations } });
  await annotate(webhook.secret, { 'cert-manager.io/certificate-name': 'serving-cert' });
  await annotate(webhook.configuration, { 'cert-manager.io/inject-ca-from': `${namespace}/serving-cert` });
  return { issuer, certificate };
}
