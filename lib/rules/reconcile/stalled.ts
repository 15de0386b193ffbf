import { because, hintFor } from '@/lib/errors/parse';
import { stoppedParts } from '@/lib/model/resources/owned';
import { hasStalled, runsOnce } from '@/lib/model/resources/states';
import { formatDuration, formatTime } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { adviceFor } from './_advice';
import { errorsBeneath, leadFor, onResources, resourceProblem, wordsFor, workersOf } from './_resources';

export default defineRule({
  code: 'reconcile/stalled',
  signal: 'reconcile',
  docs: {
    title: 'Work on a custom resource has stalled',
    meaning:
      'A resource reports no failure, and has been in progress for too long, has less than its spec asks for, or has missed the runs that its schedule or its siblings lead us to expect.',
    impact: 'What it describes does not come up, or is no longer kept up to date.',
    decided:
      'After fifteen times the grace, which is 30 minutes by default. Before that it is reported only beneath a cause, such as a pod of its own that cannot start.',
    fix: 'Look for the resource in the log. If it is never mentioned, restart the operator.',
  },
  role: 'fallback',
  ...onResources('progressing'),

  check(subject, model) {
    const [state] = subject.group;
    // A run takes as long as it takes.
    const isStalled = hasStalled(model, state) && !runsOnce(state.resource);
    const isYoung = state.since && !model.hasSettled(state.since) && !stoppedParts(model).has(state.resource);
    if (!isStalled && isYoung) return undefined;
    const errors = errorsBeneath(model, subject);
    return {
      ...resourceProblem(model, subject),
      role: isStalled ? 'fallback' : 'symptom',
      isUnexplained: true,
      errors,
      dependsOn: workersOf(subject),
    };
  },

  describe(facts, model, above) {
    const { name, who, has, example, evidence, look } = wordsFor(model, facts);
    const [{ detail, since }] = facts.group;
    const lead = leadFor(
      model,
      facts,
      above,
      'Look in the log for this resource. If it is never mentioned, a worker or the watch is stuck, and a restart frees it.',
    );
    const error = facts.errors.find(({ text }) => hintFor(text));
    return {
      headline: `${name}: stalled${since ? ` for ${formatDuration(model.age(since))}` : ''}`,
      summary: `${who} ${has} made no progress${since ? ` since ${formatTime(since)}` : ''}${example}${because(error?.text)}: ${excerpt(detail, 240)}.${lead.sentence}`,
      evidence: [
        ...evidence,
        ...facts.errors
          .filter(({ source }) => source !== 'condition')
          .slice(0, 3)
          .map((each) => each.evidence()),
        ...lead.evidence,
      ],
      fix: { summary: (error && adviceFor(model, error)) ?? lead.advice, commands: look },
    };
  },
});
