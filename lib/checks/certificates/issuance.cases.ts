import { fires, quiet } from '../testing';

function manage(f, { renewsAgo = '-20d', issuer = { status: 'True' } } = {}) {
  const ready = (fields) => [{ type: 'Ready', lastTransitionTime: f.ago('1h'), ...fields }];
  if (issuer) f.add('cert-manager.io/v1/Issuer', 'widgets', 'ca', { status: { conditions: ready(issuer) } });
  f.add('cert-manager.io/v1/Certificate', 'widgets', 'serving', {
    spec: { secretName: f.secret.metadata.name, issuerRef: { name: 'ca' } },
    status: {
      renewalTime: f.ago(renewsAgo),
      notAfter: f.leaf.certificate.notAfter.toISOString(),
      conditions: ready({ status: 'True' }),
    },
  });
}

const BROKEN = { status: 'False', message: 'secret "ca" not found' };

export default [
  fires(
    'certificate/not-issued',
    'it says Ready while its request is denied',
    (f) => {
      manage(f, { renewsAgo: '2h' });
      f.add('cert-manager.io/v1/CertificateRequest', 'widgets', 'serving-2', {
        metadata: { annotations: { 'cert-manager.io/certificate-name': 'serving' } },
        status: { conditions: [{ type: 'Denied', status: 'True', message: 'No policy approved this request' }] },
      });
    },
    { summary: /No policy approved/, causedBy: [], fix: /describe certificaterequest/ },
  ),
  fires('certificate/not-issued', 'beneath its issuer', (f) => manage(f, { renewsAgo: '2h', issuer: BROKEN }), {
    causedBy: ['certificate/issuer-not-ready'],
  }),
  fires(
    'certificate/not-issued',
    'its Secret holds a key that is not its own',
    (f) => {
      manage(f, { renewsAgo: '2h' });
      const message =
        'Issuing certificate as Secret contains an invalid key-pair: tls: private key does not match public key';
      f.objects
        .find(({ kind }) => kind === 'Certificate')
        .status.conditions.push({ type: 'Issuing', status: 'True', message });
    },
    { fix: /one writer/ },
  ),
  quiet('certificate/not-issued', 'a renewal that began seconds ago', (f) => manage(f, { renewsAgo: '20s' })),
  fires('certificate/issuer-not-ready', 'it does not exist', (f) => manage(f, { renewsAgo: '2h', issuer: null }), {
    summary: /does not exist/,
  }),
  quiet('certificate/issuer-not-ready', 'issuers cannot be read', (f) => {
    manage(f, { renewsAgo: '2h' });
    f.unread.Issuer = 'forbidden';
  }),
];
