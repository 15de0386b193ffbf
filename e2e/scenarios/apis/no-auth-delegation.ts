import https from 'node:https';
import { AggregatedApi, grant, klog, manifest, scenario, until, Workload } from '@/e2e/lab';

export default scenario({
  title: 'A metrics API may not create SubjectAccessReviews, so it answers its users with 500',
  source: 'https://github.com/DataDog/datadog-operator/pull/437',
  async stage(lab) {
    const server = new Workload(lab, { name: 'dd-metrics-cluster-agent', namespace: 'datadog-metrics' });
    const api = await new AggregatedApi(server, 'external.metrics.datadoghq.com/v1beta1', {
      service: 'datadog-cluster-agent-metrics-server',
    }).deploy();
    const { role, binding } = await grant(server, [
      { apiGroups: [''], resources: ['pods', 'nodes', 'services'], verbs: ['get', 'list', 'watch'] },
    ]);
    const refusal = `subjectaccessreviews.authorization.k8s.io is forbidden: User "system:serviceaccount:${server.namespace}:${server.name}" cannot create resource "subjectaccessreviews" in API group "authorization.k8s.io" at the cluster scope`;
    for (const pod of server.pods) {
      const listener = https.createServer({ cert: api.stored.chain, key: api.stored.key }, (request, response) => {
        // The availability check comes as system:masters, which needs no review.
        if (String(request.headers['x-remote-group']).includes('system:masters')) {
          const found = request.url?.split('?')[0] === `/apis/${api.groupVersion}`;
          const list = { apiVersion: 'v1', kind: 'APIResourceList', groupVersion: api.groupVersion, resources: [] };
          response.writeHead(found ? 200 : 404, { 'Content-Type': 'application/json' });
          response.end(found ? JSON.stringify(list) : '{}');
        } else response.writeHead(500).end(`Internal Server Error: "${request.url}": ${refusal}`);
      });
      await pod.listen(api.port, listener);
    }
    const stops = [
      await server.keepLogging(klog('E', `Failed to make webhook authorizer request: ${refusal}`, 'webhook.go:199')),
      await server.keepLogging(klog('E', refusal, 'errors.go:77')),
    ];
    await until('the availability check to pass', () => api.isAvailable());
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: server.ref,
          alsoAt: [
            { kind: 'ServiceAccount', namespace: server.namespace, name: server.name },
            { kind: role.kind, name: role.metadata.name },
            { kind: binding.kind, name: binding.metadata.name },
          ],
          says: ['subjectaccessreviews'],
          fix: [`patch clusterrole/${role.metadata.name}`, '"resources":["subjectaccessreviews"],"verbs":["create"]'],
        },
      ],
      async repair() {
        for (const stop of stops) stop();
        await lab.apply(
          manifest('rbac.authorization.k8s.io/v1/ClusterRoleBinding', undefined, `${server.name}-auth-delegator`, {
            roleRef: { ...binding.roleRef, name: 'system:auth-delegator' },
            subjects: binding.subjects,
          }),
        );
        await server.replacePods();
        await until('the API to be back', async () => (await api.isAvailable()) && (await api.answers()));
      },
    };
  },
});
