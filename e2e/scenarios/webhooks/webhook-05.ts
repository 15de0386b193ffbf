import { scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'A webhook on pod bindings keeps its own pods from being scheduled',
  source: 'https://github.com/SlinkyProject/slurm-operator/issues/189',
  alone: true,
  async stage(lab) {
    const rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods/binding'] }];
    const operator = await lab.operator({
      name: 'slurm-operator',
      namespace: 'slinky',
      webhook: { name: 'podsbinding-v1.kb.io', type: 'Mutating', hook: { rules } },
    });
    await until('the deadlock', async () => {
      // A pod that is bound before the API server has loaded the webhook escapes, and is lost again.
      for (const { object } of operator.pods)
        if (object.spec.nodeName) await lab.api.delete(object, { gracePeriodSeconds: 0 });
      return operator.pods.some(({ object }) => object.status.conditions?.[0].reason === 'SchedulerError');
    });
    return {
      roots: [
        {
          code: 'webhook/deadlock',
          object: operator.webhook.ref,
          severity: 'critical',
          fix: ['"failurePolicy":"Ignore"'],
        },
      ],
      repair: 'suggested',
    };
  },
});
