import { createAuthority, scenario, until } from '@/e2e/lab';
import { generateKeys } from '@/e2e/lab/pki';

export default scenario({
  title: 'Each replica makes a CA of its own, and the caBundle holds only the last',
  source: 'https://github.com/percona/percona-xtradb-cluster-operator/pull/2458',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'percona-xtradb-cluster-operator',
      namespace: 'pxc-operator',
      replicas: 2,
      crd: { group: 'pxc.percona.com', kind: 'PerconaXtraDBCluster' },
      webhook: { name: 'validationwebhook.pxc.percona.com', service: 'percona-xtradb-cluster-operator' },
    });
    const { webhook, podSpec } = operator;
    // No Secret: the certificate lives only in the pod.
    operator.onStart.pop();
    operator.onStart.push(async (pod) => {
      const ca = await createAuthority('Root CA', { age: 60_000, keys: await generateKeys('rsa') });
      await webhook.serve(await webhook.issue({ age: 60_000 }, ca), [pod]);
      await webhook.trust(ca);
    });
    const old = operator.pods;
    const containers = [{ ...podSpec.containers[0], volumeMounts: undefined }];
    await operator.patch({ spec: { template: { spec: { containers, volumes: null } } } });
    await until('the rollout', () => operator.pods.every((pod) => !old.includes(pod)));
    await operator.settled();
    await lab.api.delete(webhook.secret);
    await until('a call to reach the bad replica', () => {
      for (const pod of operator.pods) pod.hangUp();
      return operator.admission();
    });
    return {
      roots: [{ code: 'certificate/untrusted', object: operator.ref, fix: ['share one certificate'] }],
      async repair() {
        await operator.scale(1);
        await operator.replacePods();
      },
    };
  },
});
