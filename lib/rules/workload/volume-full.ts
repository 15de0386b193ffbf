import { overlap, wordsOf } from '@/lib/discovery/names';
import { causeOfType, decidingCause } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import type { ObservedError } from '@/lib/model/errors/observed';
import { volumeNamedBy } from '@/lib/model/errors/volumes';
import type { Model } from '@/lib/model/model';
import { ownerOfPod } from '@/lib/model/pods/owners';
import { claimsOf } from '@/lib/model/pods/starting';
import { ownersOf } from '@/lib/model/resources/owned';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { sortBy } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, onReachedErrors } from '../subjects';

/** The claim at the error's path. Without a path, the pod's only claim, or the one whose name the error has a word of. */
function claimBehind(model: Model, error: ObservedError) {
  const pod = error.reporter?.pod;
  if (!pod || error.source === 'condition' || error.source === 'event') return undefined;
  const claims = claimsOf(model, pod);
  if (causeOfType(error.causes, 'fs')?.path?.startsWith('/')) {
    const name = volumeNamedBy(error)?.persistentVolumeClaim?.claimName;
    return { pod, claim: claims.find(({ metadata }) => metadata.name === name) };
  }
  const words = wordsOf(error.text).map((word) => word.replace(/s$/, ''));
  const [claim] = sortBy(
    claims,
    ({ metadata }) => -overlap(wordsOf(metadata.name.replace(pod.metadata.name, '')), words),
  );
  return { pod, claim };
}

export default defineRule({
  code: 'workload/volume-full',
  signal: 'workload',
  docs: {
    title: 'A volume is full',
    meaning: 'A pod says that it has no disk space left, on a volume that comes from a PersistentVolumeClaim.',
    impact: 'The pod crashes or stops writing, and the resource that owns it is not ready.',
    decided:
      "The error's path is followed to the volume that is mounted there. Free space itself cannot be read, so it is likely.",
    fix: 'Enlarge the claim, or free space on it.',
  },
  ...onReachedErrors,

  check({ error }, model) {
    const { pod, claim } = (decidingCause(error.causes).reason === 'disk-full' && claimBehind(model, error)) || {};
    return (
      pod &&
      claim && { ...causeOf(error), at: nodeOf('available', claim), object: refOf(claim), likely: true, pod, claim }
    );
  },

  describe({ error, pod, claim }, model) {
    const size = claim.status.capacity.storage ?? claim.spec.resources.requests.storage;
    const owner = ownersOf(model, claim).at(-1) ?? ownersOf(model, ownerOfPod(model, pod)).at(-1);
    return {
      headline: `PersistentVolumeClaim ${claim.metadata.name}: volume full${size ? ` (${size})` : ''}`,
      summary: `The volume of ${titleOf(claim)}${size ? ` (${size})` : ''} is full, going by pod ${pod.metadata.name}, which mounts it: ${excerpt(error.text)}.`,
      evidence: [error.evidence(), model.fact(claim, `Mounted by ${pod.metadata.name}; size ${size ?? 'not known'}.`)],
      fix: {
        summary: `Enlarge the claim, which its StorageClass must allow${owner ? `, and raise the storage size in ${titleOf(owner)} to match` : ''}. Then find what fills it.`,
        commands: [model.kubectl.on(claim, 'edit'), ...(owner ? [model.kubectl.on(owner, 'edit')] : [])],
      },
    };
  },
});
