import { klog, refTo, scenario } from '@/e2e/lab';
import { isAllowed, refusal } from './_refusal';

export default scenario({
  title: 'The operator may read and create its Lease, and not renew it',
  source: 'https://github.com/trustyai-explainability/trustyai-service-operator/issues/216',
  async stage(lab) {
    const name = 'b7e9931f.trustyai.opendatahub.io';
    const operator = await lab.operator({
      name: 'trustyai-service-operator-controller-manager',
      namespace: 'trustyai',
      container: { args: ['--leader-elect'] },
      crd: { group: 'trustyai.opendatahub.io', kind: 'TrustyAIService', versions: ['v1alpha1'] },
      lock: { name, durationSeconds: 15 },
    });
    const { role } = operator.rbac.election;
    await lab.api.patch(role, { rules: [{ ...role.rules[0], verbs: ['get', 'create'] }, role.rules[1]] });
    await operator.lock.freeze();
    await operator.replacePods();
    const request = {
      verb: 'update',
      group: 'coordination.k8s.io',
      resource: 'leases',
      namespace: operator.namespace,
      name,
    };
    const line = klog('E', `Failed to update lock: ${refusal(operator, request)}`, 'leaderelection.go:367');
    await operator.keepLogging(
      { ask: async () => ((await isAllowed(operator, request)) ? operator.lock.resume().then(() => undefined) : line) },
      { age: 0 },
    );
    return { roots: [{ code: 'lease/forbidden', object: refTo(role), fix: ['update'] }], repair: 'suggested' };
  },
});
