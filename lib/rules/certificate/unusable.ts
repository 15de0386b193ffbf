import { defineRule } from '../rule';
import { describeRefusedChain, REFUSED, refusedAs, refusedChain } from './_tls';

export default defineRule({
  code: 'certificate/unusable',
  signal: 'certificates',
  docs: {
    title: 'The chain cannot be used by a server',
    meaning:
      'A key usage, a path length, a name constraint, a SHA-1 signature or an unknown critical extension rules the chain out.',
    impact: REFUSED,
    decided: "By Go's rules, for every link of the chain. The finding names the link and the rule.",
    fix: 'Issue that link again without the restriction.',
  },
  on: (model) => refusedAs(model, 'unusable'),
  check: refusedChain,
  describe: ({ failure }) => describeRefusedChain(failure),
});
