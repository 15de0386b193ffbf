import { type Manifest, manifest, scenario, until } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: "A quota leaves no room for the operator's pod",
  async stage(lab) {
    const operator = await lab.operator({ name: 'cache-operator' });
    const spec = { hard: { 'limits.memory': '128Mi' } };
    const quota = await lab.apply(manifest('v1/ResourceQuota', operator.namespace, 'team-budget', { spec }));
    await until('the quota to be counted', async () => (await lab.api.get(quota))?.status.used);
    await Promise.all(operator.pods.map((pod) => lab.api.delete(pod.object)));
    await until('the pod to be refused', async () =>
      (await lab.api.get(operator.object))?.status.conditions.some(({ message }: Manifest) =>
        /exceeded quota/.test(message),
      ),
    );
    await operator.lock.freeze();
    return {
      roots: [
        {
          code: 'workload/quota-exceeded',
          object: refOf(quota),
          severity: 'critical',
          says: ['limits.memory=128Mi'],
          fix: ['Raise the quota', `edit resourcequota/${quota.metadata.name}`],
        },
      ],
      async repair() {
        await lab.api.delete(quota);
        await lab.shell(`kubectl -n ${operator.namespace} rollout restart deployment/${operator.name}`);
        await operator.settled();
        await operator.lock.resume();
      },
    };
  },
});
