import { HOST } from './backends';

export const UNKNOWN_AUTHORITY = 'x509: certificate signed by unknown authority';
export const BROKEN_ISSUER = { status: 'False', message: 'secret "ca" not found' };

/** Stores and serves another certificate. */
export async function installCertificate(fixture, options, authority = fixture.authority) {
  fixture.leaf = await authority.issue({ dns: [HOST], ...options });
  Object.assign(fixture.secret.data, { 'tls.crt': btoa(fixture.leaf.chain), 'tls.key': btoa(fixture.leaf.key) });
}

/** Adds cert-manager's Certificate for the webhook's Secret, and its Issuer unless `issuer` is null. */
export function manageCertificate(fixture, { renewsAgo = '-20d', issuer = { status: 'True' } } = {}) {
  const ready = (fields) => [{ type: 'Ready', lastTransitionTime: fixture.ago('1h'), ...fields }];
  if (issuer) fixture.add('cert-manager.io/v1/Issuer', 'widgets', 'ca', { status: { conditions: ready(issuer) } });
  return fixture.add('cert-manager.io/v1/Certificate', 'widgets', 'serving', {
    spec: { secretName: fixture.secret.metadata.name, issuerRef: { name: 'ca' } },
    status: {
      revision: 3,
      renewalTime: fixture.ago(renewsAgo),
      notAfter: fixture.leaf.certificate.notAfter.toISOString(),
      conditions: ready({ status: 'True' }),
    },
  });
}

export function writtenBy(fixture, manager) {
  fixture.secret.metadata.managedFields = [{ manager, operation: 'Update', time: fixture.ago('24h') }];
}
