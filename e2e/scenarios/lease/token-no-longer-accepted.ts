import { klog, scenario } from '@/e2e/lab';

export default scenario({
  title: "The API server no longer accepts the pod's token, so the lock cannot be read",
  source: 'https://github.com/aws/karpenter-provider-aws/issues/1586',
  async stage(lab) {
    const operator = await lab.operator({ name: 'spot-karpenter', lock: { name: 'karpenter-leader-election' } });
    await operator.lock.freeze();
    const stop = await operator.keepLogging(
      klog(
        'E',
        `error retrieving resource lock ${operator.namespace}/karpenter-leader-election: Unauthorized`,
        'leaderelection.go:325',
      ),
    );
    return {
      roots: [
        {
          code: 'lease/cannot-acquire',
          narrowed: true,
          object: operator.ref,
          says: ['Unauthorized'],
          fix: ['new ServiceAccount token', `rollout restart deployment/${operator.name}`],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
        await operator.lock.resume();
      },
    };
  },
});
