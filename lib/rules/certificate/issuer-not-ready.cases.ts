import { fires, quiet } from '@/lib/testing';
import { manageCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/issuer-not-ready';

export default [
  fires(CODE, 'it does not exist', (f) => manageCertificate(f, { renewsAgo: '2h', issuer: null }), {
    summary: /does not exist/,
  }),
  quiet(
    CODE,
    'issuers cannot be read',
    (f) => {
      manageCertificate(f, { renewsAgo: '2h' });
      f.unread.Issuer = 'forbidden';
    },
    ['certificate/not-issued'],
  ),
  quiet(
    CODE,
    'a proxy leaves the Issuer out of lists, and a GET finds it',
    (f) => {
      manageCertificate(f, { renewsAgo: '2h', issuer: null });
      f.answers.object = { state: 'found', value: {} };
    },
    ['certificate/not-issued'],
  ),
];
