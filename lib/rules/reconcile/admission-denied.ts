import { decidingCause } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { refuserOf } from '@/lib/model/errors/admission';
import { namespaceOfError, type ObservedError } from '@/lib/model/errors/observed';
import type { Model } from '@/lib/model/model';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, forResource, onReachedErrors, reporterOf } from '../subjects';

function limitRangeOf(model: Model, error: ObservedError): KubeObject | undefined {
  return sortBy(model.view.list(Kinds.LimitRange, namespaceOfError(error)).items, keyOf)[0];
}

export default defineRule({
  code: 'reconcile/admission-denied',
  signal: 'reconcile',
  docs: {
    title: 'An admission policy denies a request',
    meaning:
      "A working webhook, a policy engine's policy, a ValidatingAdmissionPolicy or a LimitRange refuses what an operator creates, or its pods.",
    impact: 'The object is never created or changed, and whatever waits for it fails.',
    decided:
      "The policy that the denial names is looked up. A denial by the operator's own webhook is about the resource, and stays with that.",
    fix: 'Make the object conform, or exempt it from the policy.',
  },
  ...onReachedErrors,

  check({ error, operator }, model) {
    const cause = decidingCause(error.causes);
    const refuser = cause.type === 'denied' ? refuserOf(model, cause) : undefined;
    const policy = cause.reason === 'limit-range' ? limitRangeOf(model, error) : refuser && foundValue(refuser);
    // The API server's own words name a ValidatingAdmissionPolicy exactly, even where it cannot be read.
    const named =
      cause.type === 'denied' && cause.policy && refuser && isUnread(refuser)
        ? { kind: Kinds.AdmissionPolicy.kind, name: cause.policy }
        : undefined;
    const object = policy ? refOf(policy) : named;
    if (!object || (operator && refuser?.operator === operator)) return undefined;
    const detail = cause.type === 'denied' ? cause.detail : cause.text;
    return { ...causeOf(error), at: nodeOf('allowed', object), object, likely: !policy, policy, detail };
  },

  describe: ({ error, object, policy, detail }, model) => ({
    headline: `${object.kind} ${object.name}: denies ${error.operator?.name ?? error.about[0]?.metadata.name ?? 'a request'}`,
    summary: `${titleOf(object)} denies what ${reporterOf(error)} creates${forResource(error)}: ${excerpt(detail, 240)}.`,
    evidence: [error.evidence()],
    fix: {
      summary:
        'Make the object conform, in the resource or the manifest that it comes from, or exempt it from this policy.',
      commands: [
        model.kubectl.show(policy ?? object),
        ...error.about.slice(0, 1).map((each) => model.kubectl.on(each, 'describe')),
      ],
    },
  }),
});
