import { fires, quiet } from '@/lib/testing';
import { BROKEN_ISSUER, manageCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/not-issued';

export default [
  fires(
    CODE,
    'it says Ready while its request is denied',
    (f) => {
      manageCertificate(f, { renewsAgo: '2h' });
      f.add('cert-manager.io/v1/CertificateRequest', 'widgets', 'serving-2', {
        metadata: { annotations: { 'cert-manager.io/certificate-name': 'serving' } },
        status: { conditions: [{ type: 'Denied', status: 'True', message: 'No policy approved this request' }] },
      });
    },
    { summary: /No policy approved/, causedBy: [], fix: /describe certificaterequest/ },
  ),
  fires(CODE, 'beneath its issuer', (f) => manageCertificate(f, { renewsAgo: '2h', issuer: BROKEN_ISSUER }), {
    causedBy: ['certificate/issuer-not-ready'],
  }),
  fires(
    CODE,
    'its Secret holds a key that is not its own',
    (f) => {
      manageCertificate(f, { renewsAgo: '2h' });
      const message =
        'Issuing certificate as Secret contains an invalid key-pair: tls: private key does not match public key';
      f.objects
        .find(({ kind }) => kind === 'Certificate')
        .status.conditions.push({ type: 'Issuing', status: 'True', message });
    },
    { fix: /one writer/ },
  ),
  quiet(CODE, 'a renewal that began seconds ago', (f) => manageCertificate(f, { renewsAgo: '20s' })),
  quiet(CODE, 'a renewal time from before renewal was disabled', (f) => {
    manageCertificate(f, { renewsAgo: '2h' }).spec.renewal = { policy: 'Disabled' };
  }),
  fires(
    CODE,
    'it expired with renewal disabled',
    (f) => {
      const { spec, status } = manageCertificate(f);
      spec.renewal = { policy: 'Disabled' };
      Object.assign(status, { renewalTime: undefined, notAfter: f.ago('1h') });
      Object.assign(status.conditions[0], { status: 'False', reason: 'Expired' });
    },
    { summary: /renewal.policy: Disabled/, fix: /patch certificate.*RenewBefore/ },
  ),
];
