import { scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'The standby started before its certificate existed, and never opened the webhook port',
  source: 'https://github.com/projectcapsule/capsule/issues/410',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'capsule-controller-manager',
      namespace: 'capsule-system',
      replicas: 2,
      crd: { group: 'capsule.clastix.io', kind: 'Tenant', scope: 'Cluster' },
      lock: { name: '42c733ea.clastix.capsule.io' },
      webhook: { name: 'tenants.capsule.clastix.io', service: 'capsule-webhook-service' },
    });
    const standbys = operator.pods.filter((pod) => pod !== operator.lock.leader);
    await operator.webhook.serve(undefined, standbys);
    await until('a call to reach the bad replica', () => {
      for (const pod of operator.pods) pod.hangUp();
      return operator.admission();
    });
    return {
      roots: [
        {
          code: 'webhook/not-listening',
          object: operator.ref,
          says: standbys.map(({ name }) => name),
          fix: [`rollout restart deployment/${operator.name}`],
        },
      ],
      repair: () => operator.replacePods(),
    };
  },
});
