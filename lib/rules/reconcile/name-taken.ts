import { hasReason } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { objectsNamedBy } from '@/lib/model/errors/named-objects';
import { ownersOf } from '@/lib/model/resources/owned';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { formatTime } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, forResource, onReachedErrors, reporterOf } from '../subjects';

export default defineRule({
  code: 'reconcile/name-taken',
  signal: 'reconcile',
  docs: {
    title: 'Another object has the name that is needed',
    meaning:
      'The operator wants to create or manage an object, and one of that name exists that belongs to something else, or to nothing.',
    impact: 'The resource is not reconciled past that object.',
    decided:
      'The object that the error names is fetched, with its owner. One that the resource itself owns does not count.',
    fix: 'Rename one of the two, or remove the existing object if nothing uses it.',
  },
  ...onReachedErrors,

  check({ error }, model) {
    const named = objectsNamedBy(model, error).find(({ cause }) =>
      hasReason([cause], 'already-exists', 'not-owned', 'helm-not-owned'),
    );
    const existing = named && foundValue(named.read);
    if (
      !existing ||
      error.about.some(
        (each) => keyOf(each) === keyOf(existing) || ownersOf(model, existing).some((owner) => owner === each),
      )
    )
      return undefined;
    return {
      ...causeOf(error),
      at: nodeOf('allowed', existing, 'name'),
      object: refOf(existing),
      existing,
      reason: named.cause.reason,
    };
  },

  describe({ error, existing, reason }, model) {
    const {
      ownerReferences: [owner],
      annotations,
      creationTimestamp,
      deletionTimestamp,
      finalizers,
    } = existing.metadata;
    const release = annotations['meta.helm.sh/release-name'];
    const belongs = deletionTimestamp
      ? `is being deleted, and waits for ${listOf(finalizers)}`
      : `belongs to ${owner ? `${owner.kind} ${owner.name}` : release ? `Helm release ${release}` : 'no owner'}`;
    return {
      headline: `${existing.kind} ${existing.metadata.name}: already exists, and ${belongs}`,
      summary: `${titleOf(existing)} already exists and ${belongs}, so ${reporterOf(error)} cannot have that name${forResource(error)}.`,
      evidence: [error.evidence(), model.fact(existing, `Created at ${formatTime(creationTimestamp)}; it ${belongs}.`)],
      fix: {
        summary:
          reason === 'helm-not-owned'
            ? 'If it is meant to be part of the release, give it the label and annotations that the message asks for. Otherwise rename one of the two.'
            : 'Rename one of the two. If nothing uses the existing object, delete it, and the operator creates its own.',
        commands: [model.kubectl.on(existing, 'describe')],
      },
    };
  },
});
