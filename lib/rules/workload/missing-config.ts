import { nodeOf } from '@/lib/graph/nodes';
import { objectsLike } from '@/lib/model/errors/named-objects';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { similarInWords } from '../subjects';
import { onStartFailures, unreadyPod } from './_pods';

export default defineRule({
  code: 'workload/missing-config',
  signal: 'workload',
  docs: {
    title: 'A Secret or ConfigMap is missing',
    meaning: 'A pod refers to a Secret or ConfigMap, or to a key in one, that does not exist.',
    impact: 'The pod never starts.',
    decided: "From the container's waiting message, or from a FailedMount event whose object is still absent.",
    fix: 'Create the object or the key, or correct the reference.',
  },
  ...onStartFailures,

  check(subject, model) {
    const { missing, pod } = subject;
    if (!missing) return undefined;
    const object = { kind: missing.kind.kind, namespace: namespaceOf(pod), name: missing.name };
    return { ...unreadyPod(model, subject), object, at: nodeOf(missing.key ? 'valid' : 'exists', object), missing };
  },

  describe({ object, owner, missing: { kind, key }, errors }, model) {
    const fault = key ? `has no key ${key}` : 'does not exist';
    const isServingSecret =
      !key && kind === Kinds.Secret && model.operatorOf(owner)?.secrets.some(({ name }) => name === object.name);
    const orEmpty = isServingSecret ? ' An operator that issues its own certificate needs only an empty Secret.' : '';
    const similar = key ? [] : objectsLike(model, kind, object, undefined);
    return {
      headline: `${owner.metadata.name}: ${kind.kind} ${object.name} ${fault}`,
      summary: `${titleOf(object)} ${fault}, so ${titleOf(owner)} cannot start.${similarInWords(similar)}`,
      evidence: errors.map((error) => error.evidence()),
      fix: {
        summary: `${key ? 'Add the key' : `Create the ${kind.kind}`}, or correct the reference to it. The pod then starts by itself.${orEmpty}`,
        commands: [
          model.kubectl.run(object.namespace, 'get', kind.plural),
          model.kubectl.on(key ? object : owner, 'edit'),
        ],
        edits: owner,
      },
    };
  },
});
