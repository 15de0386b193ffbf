import { scopeFix } from '@/lib/fixes/scope';
import type { Exclusion } from '@/lib/model/resources/listings';
import { defineRule } from '../rule';
import { onResources, resourceProblem, wordsFor } from './_resources';

export default defineRule({
  code: 'reconcile/out-of-scope',
  signal: 'reconcile',
  docs: {
    title: 'No operator will pick up a resource',
    meaning:
      'A resource is outside the namespaces, labels or annotation that every running operator of its kind is set to handle.',
    impact: 'It is ignored, with no status, event or log line.',
    decided:
      "The resource is untouched or behind, and the scope comes from OLM's target namespaces, flags, variables, RBAC and the product table.",
    fix: "Move or annotate the resource, or widen the operator's scope and its RBAC.",
  },
  ...onResources('ignored'),

  // Another instance, outside the namespaces that are read, may be the one that is meant.
  check: (subject, model) => ({
    ...resourceProblem(model, subject),
    likely: model.view.snapshot.namespaces !== undefined,
  }),

  describe(facts, model) {
    const { name, who, example, evidence } = wordsFor(model, facts);
    const {
      operator,
      group: [{ resource, detail, exclusion }],
    } = facts;
    return {
      headline: `${name}: outside the scope of ${operator.name}`,
      summary: `${operator.name} ${resource.status ? 'no longer picks up' : 'has never touched'} ${who}${example}: ${detail}.`,
      evidence,
      fix: scopeFix(model, operator, resource, exclusion as Exclusion),
    };
  },
});
