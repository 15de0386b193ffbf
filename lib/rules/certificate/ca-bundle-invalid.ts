import { defineRule } from '../rule';
import { describeBundle, withoutBundle } from './_no-bundle';
import { failuresOfType, REFUSED } from './_tls';

export default defineRule({
  code: 'certificate/ca-bundle-invalid',
  signal: 'certificates',
  docs: {
    title: 'The caBundle holds no certificate',
    meaning: 'It is a placeholder that was never replaced, or it was encoded twice.',
    impact: REFUSED,
    decided: 'It is not empty, and no PEM block in it parses as a certificate.',
    fix: "Set it to the base64 of the CA's PEM, or get its injector working.",
  },
  on: (model) => failuresOfType(model, 'no-bundle'),
  check: (subject) => (subject.failure.tls.registrations[0].caBundle ? withoutBundle(subject) : undefined),
  describe: ({ failure }) => describeBundle(failure, 'holds no certificate that can be parsed'),
});
