import { isAboutLease } from '@/lib/model/errors/refusals';
import { describeRefusals, onRefusals, refusalProblem } from '../_refusals';
import { defineRule } from '../rule';

export default defineRule({
  code: 'reconcile/forbidden',
  signal: 'reconcile',
  docs: {
    title: 'The operator lacks a permission',
    meaning: "The API server keeps refusing the operator's account a request.",
    impact: 'Without a watch on its own kinds it does nothing at all. Otherwise the work that needs the request fails.',
    decided:
      'The log names the account, verb and resource, and the bound roles are checked to see that it is still so. It points out a binding in, or for, the wrong namespace, and a watch that is wider than the permissions. A watch that was refused once and given up counts if a resource is left untouched. While its ClusterOperator reports no trouble, a refusal that does not stop it is information.',
    fix: "Add the rule, or correct the binding's subject.",
  },
  ...onRefusals,

  check: ({ refusals }, model) => (isAboutLease(refusals[0]) ? undefined : refusalProblem(model, refusals)),

  describe: (facts) => describeRefusals(facts),
});
