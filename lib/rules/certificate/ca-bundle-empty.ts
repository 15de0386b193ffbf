import { defineRule } from '../rule';
import { describeBundle, withoutBundle } from './_no-bundle';
import { failuresOfType, REFUSED } from './_tls';

export default defineRule({
  code: 'certificate/ca-bundle-empty',
  signal: 'certificates',
  docs: {
    title: 'The caBundle is empty',
    meaning:
      'Whatever should fill it has not: an injector such as cert-manager, an install Job, or the operator itself. Applying a manifest again can also empty it.',
    impact: REFUSED,
    decided:
      'A registration for a Service has no caBundle after the grace. Its annotations are followed to the injector, whose own fault is then the cause.',
    fix: 'Get the injector working. As a stopgap, set the caBundle from the Secret.',
  },
  on: (model) => failuresOfType(model, 'no-bundle'),
  check: (subject) => (subject.failure.tls.registrations[0].caBundle ? undefined : withoutBundle(subject)),
  describe: ({ failure }) => describeBundle(failure, 'is empty'),
});
