import { setTimeout as sleep } from 'node:timers/promises';
import { ago, type Manifest, manifest, type Webhook } from '@/e2e/lab';
import { DAY, SECOND } from '@/lib/text/time';

export function condition(type: string, status: 'True' | 'False', reason: string, message = ''): Manifest {
  return { type, status, reason, message, lastTransitionTime: ago(DAY) };
}

function lifeOf({ stored }: Webhook) {
  const { notBefore, notAfter } = stored.certificate;
  return { notBefore, notAfter, renewalTime: new Date(+notAfter - (+notAfter - +notBefore) / 3) };
}

/** Adds the Issuer and the Certificate that would have made a webhook's stored certificate. */
export async function manageWithCertManager(webhook: Webhook, dnsNames = [webhook.host]) {
  const { lab, namespace } = webhook.workload;
  const { name: secretName } = webhook.secretRef;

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
      status: { ...lifeOf(webhook), revision: 1, conditions: [condition('Ready', 'True', 'Ready')] },
    }),
  );
  const annotate = (object: Manifest, annotations: Manifest) => lab.api.patch(object, { metadata: { annotations } });
  await annotate(webhook.secret, { 'cert-manager.io/certificate-name': 'serving-cert' });
  await annotate(webhook.configuration, { 'cert-manager.io/inject-ca-from': `${namespace}/serving-cert` });
  return { issuer, certificate };
}

/**
 * Issues the certificate again when its spec changes or its Issuing condition is set. As with cert-manager, that takes
 * a while, Ready stays True meanwhile, and running pods keep what they serve.
 */
export function runCertManager(webhook: Webhook, certificate: Manifest): void {
  const { lab } = webhook.workload;
  let issued = certificate.metadata.generation;
  lab.every(500, async () => {
    const { metadata, spec, status } = (await lab.api.get(certificate)) ?? {};
    const isAsked = status.conditions.some((each: Manifest) => each.type === 'Issuing' && each.status === 'True');
    if (!isAsked && metadata.generation === issued) return;
    await sleep(3 * SECOND);
    await webhook.store(await webhook.issue({ dns: spec.dnsNames, age: 0 }));
    const conditions = [condition('Ready', 'True', 'Ready')];
    await lab.api.setStatus(certificate, { ...lifeOf(webhook), revision: status.revision + 1, conditions });
    issued = metadata.generation;
  });
}
