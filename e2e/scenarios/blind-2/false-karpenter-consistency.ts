import { scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';
import { about, cond, operator, resource } from './_kit';

export default scenario({
  title: 'A usable node is a little smaller than Karpenter had reckoned',
  source: 'https://github.com/kubernetes-sigs/karpenter/pull/2542',
  async stage(lab) {
    const op = await operator(
      lab,
      'karpenter/karpenter',
      'karpenter.sh/v1/NodeClaim',
      'public.ecr.aws/karpenter/controller:1.6.3',
      { crd: { scope: 'Cluster' } },
    );
    const cr = await resource(
      op,
      'default-wc4nx',
      { nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' } },
      {
        nodeName: 'worker-1',
        conditions: [
          ...['Launched', 'Registered', 'Initialized', 'Ready'].map((type) => cond(type, true, type)),
          cond('ConsistentStateFound', false, 'ConsistencyCheckFailed', 'Consistency Check Failed'),
        ],
      },
    );
    const error = 'expected 20Gi of resource ephemeral-storage, but found 17Gi (85.0% of expected)';
    await lab.warn(cr, 'FailedConsistencyCheck', error, { count: 4, age: 40 * MINUTE });
    for (const minutes of [31, 21, 11, 1])
      op.log(
        (at) =>
          JSON.stringify({
            level: 'ERROR',
            time: toIso(at),
            logger: 'controller',
            message: 'consistency error',
            ...about(cr),
            controller: 'nodeclaim.consistency',
            error,
          }),
        { ago: minutes * MINUTE },
      );
    return { roots: [], despite: ['consistency error'] };
  },
});
