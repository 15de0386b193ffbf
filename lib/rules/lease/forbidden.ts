import { nodeOf } from '@/lib/graph/nodes';
import { isAboutLease } from '@/lib/model/errors/refusals';
import { Kinds } from '@/lib/snapshot/kinds';
import { describeRefusals, onRefusals, refusalProblem } from '../_refusals';
import { defineRule } from '../rule';

export default defineRule({
  code: 'lease/forbidden',
  signal: 'lease',
  docs: {
    title: 'Forbidden to use the leader Lease',
    meaning: "RBAC, or a managed platform, refuses the operator's account its leader lock.",
    impact: 'The operator never becomes leader and does no work, while its pod looks healthy.',
    decided:
      'The log names the account, verb and resource, and the bound roles are checked to see that it is still so.',
    fix: "Add the rule. Where the platform protects the namespace, move the lock to the operator's own.",
  },
  ...onRefusals,

  check({ refusals }, model) {
    if (!isAboutLease(refusals[0])) return undefined;
    const { cause } = refusals[0];
    const dependsOn = [
      nodeOf('allowed', { kind: Kinds.Namespace.kind, name: cause.namespace ?? '' }, cause.serviceAccount.namespace),
    ];
    return { ...refusalProblem(model, refusals), dependsOn };
  },

  describe: (facts) => describeRefusals(facts),
});
