import { titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { describeNotOffered, notOffered, notOfferedProblem } from './_not-offered';
import { culpritProblem, culpritsOf, resolverEvidence } from './_resolution';

export default defineRule({
  code: 'olm/version-not-found',
  signal: 'olm',
  docs: {
    title: 'The catalog has no such version',
    meaning:
      'The startingCSV or version is not in the channel, is barred as deprecated, or cannot be reached from the one installed.',
    impact: 'It does not install or upgrade. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the version is still the one asked for.",
    fix: 'Correct or remove the version.',
  },
  on: (model) => [...notOffered(model, 'version'), ...culpritsOf(model, 'barred')],
  check: (subject, model) => ('csv' in subject ? culpritProblem(subject) : notOfferedProblem(subject, model)),
  describe(facts, model) {
    if (!('csv' in facts)) return describeNotOffered(facts, model);
    const { object, csv, namespace, error } = facts;
    return {
      headline: `${object.name}: ${csv} is deprecated and cannot be installed`,
      summary: `${titleOf(object)} can be met only by ${csv}, which its catalog has deprecated and bars from being installed.`,
      evidence: resolverEvidence(error),
      fix: {
        summary: 'Move to a channel, or a startingCSV, that is still offered.',
        commands: [model.kubectl.run(namespace, 'get', 'packagemanifests'), model.kubectl.on(object, 'edit')],
      },
    };
  },
});
