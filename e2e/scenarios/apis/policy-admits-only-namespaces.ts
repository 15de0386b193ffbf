import { AggregatedApi, refTo, scenario, until, Workload } from '@/e2e/lab';
import { restrictIngress } from '../webhooks/_network-policy';

export default scenario({
  title: 'A NetworkPolicy admits every namespace to an aggregated API, and the API server is in none',
  source: 'https://github.com/rancher-archives/rke/issues/1178',
  async stage(lab) {
    const server = new Workload(lab, { name: 'np-apiserver', namespace: 'test-np-1' });
    const api = await new AggregatedApi(server, 'test.np.api.rke/v1alpha1').deploy();
    const policy = await restrictIngress(server, { from: [{ namespaceSelector: {} }] });
    for (const pod of server.pods) pod.hangUp();
    // Asking again during the slow check would make its verdict conflict, so ask once and then only read.
    const becomes = async (wanted: string) => {
      await api.isAvailable();
      await until(
        `Available=${wanted}`,
        async () => (await lab.api.get(api.apiService))?.status.conditions[0].status === wanted,
      );
    };
    await becomes('False');
    return {
      roots: [
        {
          code: 'webhook/network-policy',
          object: refTo(policy),
          fix: [`patch networkpolicy/${policy.metadata.name}`, `"port":${api.port}`],
        },
      ],
      async repair() {
        await lab.api.patch(policy, { spec: { ingress: [{ ports: [{ port: api.port }] }] } });
        for (const pod of server.pods) pod.hangUp();
        await becomes('True');
      },
    };
  },
});
