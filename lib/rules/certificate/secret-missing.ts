import { nodeOf } from '@/lib/graph/nodes';
import { managerOf } from '@/lib/model/certificates/stored';
import { inspections } from '@/lib/model/webhooks/inspection';
import { Kinds } from '@/lib/snapshot/kinds';
import { isReady, titleOf } from '@/lib/snapshot/objects';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { defineRule } from '../rule';

export default defineRule({
  code: 'certificate/secret-missing',
  signal: 'certificates',
  docs: {
    title: 'The Secret with a serving certificate is gone',
    meaning: 'The pods of a webhook or an aggregated API mount a Secret that no longer exists.',
    impact:
      'Running pods keep their copy of the files. The next pod cannot start, so a restart, a drain or a rollout becomes an outage.',
    decided: 'The volume is not optional, a pod that mounts it runs, and the Secret is not found after the grace.',
    fix: 'Have the Secret made again. Do not restart the pods before it is back.',
  },
  role: 'fallback',
  on: (model) =>
    inspections(model).flatMap(({ backend, operator, secrets }) =>
      secrets
        .filter(({ read, workload }) => read.state === 'absent' && workload && backend.workloads.includes(workload))
        .map(({ namespace, name, workload }) => ({ namespace, name, workload: workload as Workload, operator })),
    ),

  check({ namespace, name, workload }, model) {
    const mounts = ({ spec }: Pod | Workload['spec']['template']) =>
      spec.volumes.some(({ secret }) => secret?.secretName === name && !secret.optional);
    const pod = model.podsOf(workload).find((each) => isReady(each) && mounts(each));
    if (!pod || !mounts(workload.spec.template)) return undefined;
    const object = { kind: Kinds.Secret.kind, namespace, name };
    return { at: nodeOf('exists', object), object, severity: 'warning', transient: true, pod };
  },

  describe({ object, namespace, name, workload, pod }, model) {
    const manager = managerOf(model, namespace, name);
    return {
      headline: `Secret ${name}: gone, so the next ${workload.metadata.name} pod cannot start`,
      summary: `${titleOf(object)} does not exist, and ${titleOf(workload)} mounts it.`,
      impact: 'The running pods still have its files. A restart, a drain or a rollout would take the server down.',
      evidence: [
        { source: titleOf(object), text: 'Not found.', command: model.kubectl.run(namespace, 'get', 'secrets') },
        model.fact(pod, `Mounts Secret ${name}, which is not optional.`),
      ],
      fix: {
        summary: `${manager ? `Find why cert-manager does not issue ${titleOf(manager)} again.` : 'Make the Secret again, from the chart or manifest that installed it. An operator that fills it itself needs only an empty one.'} Do not restart the pods before it is back.`,
        commands: [model.kubectl.on(manager ?? workload, 'describe')],
      },
    };
  },
});
