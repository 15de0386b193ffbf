import { nodeOf } from '@/lib/graph/nodes';
import { objectsNamedBy } from '@/lib/model/errors/named-objects';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, forResource, onReachedErrors, reporterOf } from '../subjects';

export default defineRule({
  code: 'reconcile/key-missing',
  signal: 'reconcile',
  docs: {
    title: 'A Secret or ConfigMap lacks a key',
    meaning: 'An error names a key in a Secret or ConfigMap that exists, and the key is not there.',
    impact: 'Whatever reads the key fails.',
    decided: 'The object is fetched, and the names of its keys are compared. Its values are not kept.',
    fix: 'Add the key, or correct the reference to it.',
  },
  role: 'fallback',
  ...onReachedErrors,

  check({ error }, model) {
    const named = objectsNamedBy(model, error).find(({ cause }) => cause.reason === 'key-missing');
    const holder = named && foundValue(named.read);
    const key = named?.cause.detail;
    if (!holder || !key || !('data' in holder)) return undefined;
    const keys = Object.keys(holder.data as object).sort();
    return keys.includes(key)
      ? undefined
      : { ...causeOf(error), at: nodeOf('valid', holder), object: refOf(holder), holder, key, keys };
  },

  describe: ({ error, holder, key, keys }, model) => ({
    headline: `${holder.kind} ${holder.metadata.name}: has no key ${key}`,
    summary: `${titleOf(holder)} has no key ${key}, which ${reporterOf(error)} needs${forResource(error)}. It has ${listOf(keys, 6) || 'no keys'}.`,
    evidence: [error.evidence(), model.fact(holder, `Keys: ${keys.join(', ') || 'none'}.`)],
    fix: {
      summary: `Add the key ${key}, or correct the reference to it.`,
      commands: [model.kubectl.on(holder, 'edit')],
      edits: holder,
    },
  }),
});
