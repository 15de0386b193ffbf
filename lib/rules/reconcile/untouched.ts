import { formatTime } from '@/lib/text/time';
import { defineRule } from '../rule';
import { errorsBeneath, leadFor, onResources, resourceProblem, wordsFor, workersOf } from './_resources';

export default defineRule({
  code: 'reconcile/untouched',
  signal: 'reconcile',
  docs: {
    title: 'A resource was never touched',
    meaning: "A resource has no status, finalizer or event, and nothing known about the operator's scope says why.",
    impact: 'Nothing is created for it, and nothing is logged.',
    decided:
      'Only for kinds that carry a status. It is likely and no more, since the scope may be set where it cannot be read.',
    fix: 'Check what the operator is set to watch. If the resource is in scope, its watch may have died: restart it.',
  },
  role: 'fallback',
  ...onResources('untouched'),

  check: (subject, model) => ({
    ...resourceProblem(model, subject),
    likely: true,
    errors: errorsBeneath(model, subject),
    dependsOn: workersOf(subject),
  }),

  describe(facts, model, above) {
    const { name, who, has, example, evidence, look } = wordsFor(model, facts);
    const { operator, since } = facts;
    const advice = [
      'Check which namespaces it is set to watch.',
      operator.scope.hint,
      'If the resource is in scope, its watch may have died silently, and a restart renews it.',
    ];
    const lead = leadFor(model, facts, above, advice.filter(Boolean).join(' '));
    return {
      headline: `${name}: never touched by ${operator.name}`,
      summary: `${who} ${has} never been touched by ${operator.name}${example}: no status, finalizer or event since ${formatTime(since)}.${lead.sentence}`,
      evidence: [...evidence, ...lead.evidence],
      fix: { summary: lead.advice, commands: [...look, ...lead.restart] },
    };
  },
});
