import { defineRule } from '../rule';
import { errorsBeneath, leadFor, onResources, resourceProblem, wordsFor, workersOf } from './_resources';

export default defineRule({
  code: 'reconcile/behind-generation',
  signal: 'reconcile',
  docs: {
    title: 'A change has not been taken up',
    meaning: "A resource's spec is newer than the last that the operator has processed.",
    impact: 'The change has no effect, while the old status looks fine.',
    decided: 'observedGeneration has been below metadata.generation for longer than the grace.',
    fix: 'Look for the resource in the log. If it is never mentioned, restart the operator.',
  },
  role: 'fallback',
  ...onResources('behind'),

  check: (subject, model) => ({
    ...resourceProblem(model, subject),
    isUnexplained: true,
    errors: errorsBeneath(model, subject),
    dependsOn: workersOf(subject),
  }),

  describe(facts, model, above) {
    const { name, who, has, example, evidence, look } = wordsFor(model, facts);
    const [{ detail }] = facts.group;
    const lead = leadFor(
      model,
      facts,
      above,
      'Look in the log for this resource. If it is never mentioned, the watch or the work queue is stuck, and a restart frees it.',
    );
    return {
      headline: `${name}: change not taken up (${detail})`,
      summary: `${who} ${has} a change that ${facts.operator.name} has not taken up${example} (${detail}).${lead.sentence}`,
      evidence: [...evidence, ...lead.evidence],
      fix: { summary: lead.advice, commands: [...look, ...lead.restart] },
    };
  },
});
