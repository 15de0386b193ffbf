import { because } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { durationOf, livenessOf } from '@/lib/model/leases/liveness';
import type { Model } from '@/lib/model/model';
import { runsOnce } from '@/lib/model/resources/states';
import { toMs } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { adviceFor, gistOf, vetoesOf } from './_advice';
import { errorsBeneath, mostTelling, onResources, type ResourceSubject, resourceProblem, wordsFor } from './_resources';

/** The controller, if its leader stopped just as it wrote this status. Nothing has updated the status since. */
function interrupted(model: Model, { operator, listing: { controller }, group: [{ since }] }: ResourceSubject) {
  const stoppedThen = operator.locks.some(
    (lock) =>
      lock.workload === controller &&
      livenessOf(model, lock).state === 'expired' &&
      Math.abs(toMs(since) - toMs(lock.record?.renewTime)) <= durationOf(lock),
  );
  return stoppedThen ? controller : undefined;
}

export default defineRule({
  code: 'reconcile/resource-failing',
  signal: 'reconcile',
  docs: {
    title: 'A custom resource is failing',
    meaning: 'A resource says in its own status that it is not ready, degraded or failed.',
    impact: 'What it describes does not work. The operator itself may be working well.',
    decided:
      'From its conditions, each by its own polarity and reason, and from the state words, errors and counts in its status. What it owns, what it refers to and what its errors name are followed, and may stand above it. Resources that fail alike stand beneath one finding on their CRD. Of each kind, the ten that have failed longest get a finding of their own, as does the first with each of 25 different errors; the rest are counted.',
    fix: "Fix the error in the resource's status.",
  },
  role: 'fallback',
  ...onResources('failing'),

  check(subject, model) {
    const isRecord = runsOnce(subject.group[0].resource);
    const stopped = interrupted(model, subject);
    return {
      ...resourceProblem(model, subject),
      severity: isRecord ? 'info' : 'warning',
      isUnexplained: true,
      errors: errorsBeneath(model, subject),
      dependsOn: stopped ? [nodeOf('reconciling', stopped)] : [],
      stopped,
    };
  },

  describe(facts, model) {
    const { name, who, is, example, evidence, look } = wordsFor(model, facts);
    const [{ detail }] = facts.group;
    const error = mostTelling(facts.errors);
    const more = error && !detail.includes(error.text) ? error : undefined;
    return {
      headline: `${name}: ${gistOf(error?.text ?? detail)}`,
      summary: `${who} ${is} failing${example}${because(error?.text)}: ${excerpt(detail, 240)}${more ? `. ${more.evidence().source} says: ${excerpt(more.text, 240)}` : ''}.`,
      evidence: [
        ...evidence,
        ...facts.errors
          .filter(({ text }) => !detail.includes(text))
          .slice(0, 3)
          .map((each) => each.evidence()),
        ...(error ? vetoesOf(model, error) : []),
      ],
      fix: {
        summary: facts.stopped
          ? 'The operator stopped while it worked on this resource, so the status may be out of date. Get the operator working first.'
          : ((error && adviceFor(model, error)) ??
            `${facts.listing.controller ? 'The operator is running. ' : ''}Fix the error in this resource's status.`),
        commands: look,
      },
    };
  },
});
