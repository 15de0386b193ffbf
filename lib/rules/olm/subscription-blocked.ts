import { nodeOf } from '@/lib/graph/nodes';
import { allInstalls, isWaiting } from '@/lib/model/olm/installs';
import { obstaclesOf } from '@/lib/model/olm/obstacles';
import { resolutionErrorIn } from '@/lib/model/olm/resolution-errors';
import { namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { present } from '@/lib/text/collections';
import { defineRule } from '../rule';
import { severityFor } from './_severity';

export default defineRule({
  code: 'olm/subscription-blocked',
  signal: 'olm',
  docs: {
    title: 'A Subscription is blocked by another fault',
    meaning: 'Nothing is wrong with this Subscription, but OLM works on a whole namespace at a time.',
    impact: 'It does not install, or gets no upgrades.',
    decided:
      "Its catalog, its namespace's resolution, its OperatorGroup or its plan was found broken. This is only ever a symptom.",
    fix: 'Fix the cause.',
  },
  role: 'symptom',
  on: (model) => allInstalls(model),
  check(install, model) {
    const { subscription, operator } = install;
    const obstacle = obstaclesOf(model, install).find(({ isOwn }) => !isOwn);
    return (
      obstacle && {
        at: nodeOf('installed', subscription),
        object: refOf(subscription),
        severity: isWaiting(install) ? severityFor(operator) : 'warning',
        transient: true,
        obstacle,
      }
    );
  },
  describe({ subscription, obstacle }, model) {
    const { installedCSV, state } = subscription.status;
    const fate = installedCSV ? 'gets no upgrades' : 'cannot install';
    return {
      headline: `${subscription.metadata.name}: ${fate}, blocked by ${obstacle.object.kind} ${obstacle.object.name}`,
      summary: `${titleOf(subscription)} ${fate}, because ${obstacle.why}.`,
      evidence: [
        model.fact(subscription, `state: ${state ?? 'none'}; installed: ${installedCSV ?? 'nothing'}`),
        resolutionErrorIn(model, namespaceOf(subscription))?.evidence,
      ].filter(present),
      fix: {
        summary: 'Nothing here: OLM goes on by itself once the cause is removed.',
        commands: [model.kubectl.show(subscription)],
      },
    };
  },
});
