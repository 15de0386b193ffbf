import { fires, quiet } from '@/lib/testing';
import { installCertificate } from '@/lib/testing/certificates';
import { HOUR } from '@/lib/text/time';

const CODE = 'certificate/not-yet-valid';

export default [
  fires(CODE, "the issuer's clock is ahead", (f) => installCertificate(f, { age: -HOUR }), {
    fix: /Check the clock/,
  }),
  quiet(CODE, 'it was issued a minute ago', (f) => installCertificate(f, { age: HOUR / 60 })),
];
