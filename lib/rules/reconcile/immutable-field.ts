import { nodeOf } from '@/lib/graph/nodes';
import { objectsNamedBy } from '@/lib/model/errors/named-objects';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, forResource, onReachedErrors } from '../subjects';

export default defineRule({
  code: 'reconcile/immutable-field',
  signal: 'reconcile',
  docs: {
    title: 'An update needs a field that cannot be changed',
    meaning:
      "The operator now wants another value in an immutable field, such as a selector or a StatefulSet's volumeClaimTemplates, after a change to the resource or an upgrade.",
    impact: 'No update of that object passes, whatever else it changes.',
    decided: 'The API server names the object, and that is fetched.',
    fix: 'Undo the change, or have the object made anew.',
  },
  ...onReachedErrors,

  check({ error }, model) {
    const named = objectsNamedBy(model, error).find(({ cause }) => cause.reason === 'immutable');
    const target = named && foundValue(named.read);
    // A CSV's rule knows how OLM makes its Deployment anew.
    if (!target || error.about.some((each) => keyOf(each) === keyOf(target) || each.kind === Kinds.Csv.kind))
      return undefined;
    const field = /^\[?([\w.[\]]+):/.exec(named.cause.detail ?? '')?.[1] ?? 'a field';
    return {
      ...causeOf(error),
      at: nodeOf('allowed', target, 'update'),
      object: refOf(target),
      target,
      field,
      detail: named.cause.detail,
    };
  },

  describe({ error, target, field, detail }, model) {
    const [resource] = error.about;
    const keepsPods = target.kind === Kinds.StatefulSet.kind && field !== 'spec.selector';
    const anew = keepsPods
      ? 'delete the StatefulSet with --cascade=orphan, which keeps its pods and claims, so that the operator makes it anew. Existing claims keep their size until you enlarge them. If it is the selector that changed, the old pods are not adopted, and must be replaced too'
      : `delete the ${target.kind} so that the operator makes it anew; what it runs or holds is lost with it`;
    return {
      headline: `${target.kind} ${target.metadata.name}: update refused, ${field} is immutable`,
      summary: `${titleOf(target)} cannot be updated${forResource(error)}, because that would change a field that cannot be changed: ${excerpt(detail, 200)}.`,
      evidence: [error.evidence()],
      fix: {
        summary: `Undo the change${resource ? ` to ${titleOf(resource)}` : ''}, or ${anew}.`,
        commands: [model.kubectl.on(resource ?? target, 'describe')],
        destructive: keepsPods ? [model.kubectl.on(target, 'delete', '--cascade=orphan')] : [],
      },
    };
  },
});
