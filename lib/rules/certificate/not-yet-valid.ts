import { defineRule } from '../rule';
import { describeRefusedChain, REFUSED, refusedAs, refusedChain } from './_tls';

export default defineRule({
  code: 'certificate/not-yet-valid',
  signal: 'certificates',
  docs: {
    title: 'A certificate is not valid yet',
    meaning: 'A link of the chain starts in the future, which usually means that the clock of its issuer is ahead.',
    impact: REFUSED,
    decided: "Each link of the chain is compared with the API server's clock.",
    fix: "Correct the issuer's clock, then wait or issue it again.",
  },
  on: (model) => refusedAs(model, 'not-yet-valid'),
  check: refusedChain,

  describe({ failure }) {
    const { fix, ...description } = describeRefusedChain(failure);
    const summary = `Check the clock of whatever issued it, then wait, or: ${fix.summary}`;
    return { ...description, fix: { ...fix, summary } };
  },
});
