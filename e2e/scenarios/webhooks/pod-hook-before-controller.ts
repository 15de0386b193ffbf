import { Operator, scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'A webhook on pod creation is applied before its controller, whose first pod it then refuses',
  source: 'https://github.com/szlabs/harbor-automation-4k8s/issues/14',
  async stage(lab) {
    const namespace = await lab.namespace('harbor-day2-op');
    const operator = await new Operator(lab, {
      name: 'harbor-automation-4k8s-controller-manager',
      namespace,
      replicas: 0,
      crd: { group: 'day2.goharbor.io', kind: 'HarborServerConfiguration' },
      webhook: {
        type: 'Mutating',
        name: 'mimg.kb.io',
        service: 'harbor-automation-4k8s-webhook-service',
        hook: {
          timeoutSeconds: 30,
          rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['pods'] }],
          // The real one has no selector, and would stop every other scenario.
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        },
      },
    }).deploy();
    const { webhook } = operator;
    const probe = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name: 'probe' }, spec: operator.podSpec };
    await lab.refusal(probe, 'mimg.kb.io');
    await operator.patch({ spec: { replicas: 1 } });
    await until('the ReplicaSet to fail', async () =>
      (await lab.api.get(operator.object))?.status.conditions.some(
        ({ type }: { type: string }) => type === 'ReplicaFailure',
      ),
    );
    return {
      roots: [
        {
          code: 'webhook/deadlock',
          object: webhook.ref,
          says: ['mimg.kb.io'],
          fix: ['"failurePolicy":"Ignore"', `leaves out ${namespace}`],
        },
      ],
      async repair() {
        await lab.api.delete(webhook.configuration);
        await operator.scale(0);
        await operator.scale(1);
        await webhook.register();
      },
    };
  },
});
