import { randomUUID } from 'node:crypto';
import { manifest, refTo, scenario, zap } from '@/e2e/lab';

export default scenario({
  title: 'The pod that held a leader-for-life lock is gone, and the garbage collector leaves the lock',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'payslip-operator',
      crd: { group: 'payslips.example.com', kind: 'Payslip' },
      lock: [],
    });
    // The garbage collector cannot look up an owner in a version that is not served.
    const owner = { apiVersion: 'v1beta3', kind: 'Pod', name: `${operator.name}-7c8d9f4b5-q2w4z`, uid: randomUUID() };
    const lock = await lab.apply(
      manifest('v1/ConfigMap', operator.namespace, `${operator.name}-lock`, { metadata: { ownerReferences: [owner] } }),
    );
    await operator.keepLogging(
      zap('info', 'Leader pod has been deleted, waiting for garbage collection to remove the lock.', {
        logger: 'leader',
      }),
    );
    return {
      roots: [
        {
          code: 'lease/held-by-dead-pod',
          object: refTo(lock),
          severity: 'critical',
          says: [owner.name],
          fix: [`delete configmap/${lock.metadata.name}`],
        },
      ],
      repair: 'suggested',
    };
  },
});
