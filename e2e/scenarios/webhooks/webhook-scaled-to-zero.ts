import { scenario } from '@/e2e/lab';

export default scenario({
  title: 'An operator is scaled to zero while its webhook still fails closed',
  async stage(lab) {
    const operator = await lab.operator({ name: 'snapshot-scheduler', webhook: true });
    await operator.scale(0);
    return {
      roots: [
        {
          code: 'workload/scaled-to-zero',
          object: operator.ref,
          severity: 'critical',
          fix: [`scale deployment/${operator.name} --replicas=1`],
          symptoms: ['webhook/no-ready-endpoint'],
        },
      ],
      repair: 'suggested',
    };
  },
});
