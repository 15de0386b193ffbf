import { hasReason } from '@/lib/errors/parse';
import { undoRollout, withReplacement } from '@/lib/fixes/workloads';
import { existenceOf, nodeOf } from '@/lib/graph/nodes';
import { readPullError } from '@/lib/model/pods/starting';
import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, namespaceOf, titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { onStartFailures, unreadyPod } from './_pods';

export default defineRule({
  code: 'workload/image-pull',
  signal: 'workload',
  docs: {
    title: 'An image cannot be pulled',
    meaning: "The node cannot get a container's image.",
    impact: 'The pod never starts. An older pod, if there is one, carries on.',
    decided:
      "From the container's waiting reason. The pull error tells a wrong name from refused credentials, a rate limit or an unreachable registry.",
    fix: 'Correct the image or the pull secret, or mirror the image.',
  },
  ...onStartFailures,

  check(subject, model) {
    const { type, pod, errors } = subject;
    if (type !== 'pull') return undefined;
    const isDenied = errors.some(({ causes }) => hasReason(causes, 'pull-denied'));
    const secrets = isDenied
      ? pod.spec.imagePullSecrets.map(({ name }) => existenceOf(Kinds.Secret, namespaceOf(pod), name))
      : [];
    return {
      ...unreadyPod(model, subject),
      at: nodeOf('started', pod, 'image'),
      dependsOn: secrets,
      errors: errors.slice(-1),
      reports: errors,
    };
  },

  describe({ owner, pod, container, reports }, model) {
    const image = containersOf(pod).find(({ name }) => name === container)?.image;
    const { why, advice } = readPullError(reports.map(({ text }) => text).join(' '));
    const undo = undoRollout(model, owner);
    const isDeniedCatalog =
      owner.kind === Kinds.CatalogSource.kind && reports.some(({ causes }) => hasReason(causes, 'pull-denied'));
    const where = isDeniedCatalog ? " OLM takes those from the CatalogSource's spec.secrets." : '';
    return {
      headline: `${owner.metadata.name}: ImagePullBackOff on ${image?.replace(/^.*\//, '')}`,
      summary: `Container ${container} of ${titleOf(owner)} cannot pull image ${image}${why}.`,
      evidence: reports.map((error) => error.evidence()),
      fix: withReplacement(model, owner, pod, {
        summary: `${advice}${where}${undo ? ' If the last rollout brought this image, undo it.' : ''}`,
        commands: [undo ?? model.kubectl.on(owner, 'edit')],
        edits: owner,
      }),
    };
  },
});
