import { formatTime } from '@/lib/text/time';
import { defineRule } from '../rule';
import type { ResourceSubject } from './_resources';
import { errorsBeneath, leadFor, onResources, resourceProblem, wordsFor, workersOf } from './_resources';

const OF_TOOLS = /^(app\.kubernetes\.io|helm\.sh|argocd\.argoproj\.io|[\w.]*fluxcd\.io)\//;

/** A label that every sibling with a status has and this resource lacks. Operators often select by one. */
function missingLabel({ listing, group: [{ resource }] }: ResourceSubject): string | undefined {
  const handled = listing.items.filter(({ status }) => status).map(({ metadata }) => metadata.labels);
  const isMissing = (key: string) =>
    !(key in resource.metadata.labels) && !OF_TOOLS.test(key) && handled.every((labels) => key in labels);
  return Object.keys(handled[0] ?? {})
    .sort()
    .find(isMissing);
}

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
    const label = missingLabel(facts);
    const advice = [
      label && `If the operator selects by ${label}, give the resource that label.`,
      'Check which namespaces it is set to watch.',
      operator.scope.hint,
      'If the resource is in scope, its watch may have died silently, and a restart renews it.',
    ];
    const lead = leadFor(model, facts, above, advice.filter(Boolean).join(' '));
    return {
      headline: `${name}: never touched by ${operator.name}`,
      summary: `${who} ${has} never been touched by ${operator.name}${example}: no status, finalizer or event since ${formatTime(since)}.${label ? ` It lacks the label ${label}, which every sibling with a status has.` : ''}${lead.sentence}`,
      evidence: [...evidence, ...lead.evidence],
      fix: { summary: lead.advice, commands: [...look, ...lead.restart] },
    };
  },
});
