import { fires, quiet } from '@/lib/testing';
import { installCertificate } from '@/lib/testing/certificates';

const CODE = 'certificate/unusable';

export default [
  fires(CODE, 'a client certificate', (f) => installCertificate(f, { usages: ['client'] }), {
    summary: /extended key usage/,
  }),
  quiet(CODE, 'any usage', (f) => installCertificate(f, { usages: ['any'] })),
];
