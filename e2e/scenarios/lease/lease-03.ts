import { notReady, type Operator, scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'A rollout waits on its own old leader',
  source: 'https://github.com/cloudnative-pg/plugin-barman-cloud/issues/419',
  async stage(lab) {
    const operator: Operator = await lab.operator({
      name: 'barman-cloud',
      crd: { group: 'barmancloud.cnpg.io', kind: 'ObjectStore' },
      lock: { name: '822e3f5c.cnpg.io' },
    });
    await operator.setState((pod) =>
      pod === operator.lock.leader ? undefined : notReady('dial tcp: connect: connection refused'),
    );
    await lab.shell(`kubectl -n ${operator.namespace} rollout restart deployment/${operator.name}`);
    await until('the new pod', () => operator.pods.length === 2);
    await operator.settled();
    return {
      roots: [
        {
          code: 'lease/rollout-deadlock',
          object: operator.ref,
          says: ['822e3f5c.cnpg.io'],
          fix: ['Recreate'],
          symptoms: ['workload/not-ready'],
        },
      ],
      repair: 'suggested',
    };
  },
});
