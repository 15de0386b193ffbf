import { ago, manifest, refTo, scenario, until, zap } from '@/e2e/lab';
import { INERT } from '@/e2e/lab/kubelet';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'The leader for life is stuck terminating on a dead node, and its replacement waits for ever',
  source: 'https://github.com/operator-framework/operator-sdk/issues/3462',
  async stage(lab) {
    const nodeName = lab.name('bluven-k8s-4');
    const node = await lab.kubelet.addNode(nodeName);
    lab.territory.add(`Node/${nodeName}`);
    const operator = await lab.operator({
      name: 'chart-controller',
      crd: { group: 'charts.bluven.me', kind: 'Release' },
      lock: [],
      replicas: 0,
    });
    // Only its first pod is to land on that node, so it is made by hand and adopted by the ReplicaSet.
    const [set] = await until('the ReplicaSet', async () => {
      const sets = await lab.api.list('apps/v1/ReplicaSet', operator.namespace);
      return sets.length > 0 && sets;
    });
    const { metadata, spec } = set?.spec.template ?? {};
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: set?.metadata.name, uid: set?.metadata.uid };
    const old = await lab.apply(
      manifest('v1/Pod', operator.namespace, `${owner.name}-mkksl`, {
        metadata: {
          labels: { ...metadata.labels, [INERT]: 'true' },
          ownerReferences: [{ ...owner, controller: true }],
        },
        spec: { ...spec, nodeName },
        status: {
          phase: 'Running',
          startTime: ago(360 * MINUTE),
          conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: ago(10 * MINUTE) }],
          containerStatuses: [
            {
              name: 'manager',
              image: spec.containers[0].image,
              imageID: '',
              ready: true,
              restartCount: 0,
              state: { running: { startedAt: ago(360 * MINUTE) } },
            },
          ],
        },
      }),
    );
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name: old.metadata.name, uid: old.metadata.uid }];
    await lab.apply(
      manifest('v1/ConfigMap', operator.namespace, `${operator.name}-lock`, { metadata: { ownerReferences } }),
    );
    await lab.kubelet.addNode(nodeName, false);
    await lab.api.delete(old);
    operator.age = 5 * MINUTE;
    await operator.scale(1);
    operator.age = 0;
    await operator.keepLogging(zap('info', 'Not the leader. Waiting.', { logger: 'leader' }), {
      age: 5 * MINUTE,
    });
    return {
      roots: [
        {
          code: 'workload/node-not-ready',
          object: refTo(node),
          severity: 'critical',
          symptoms: ['lease/held-by-dead-pod'],
          fix: [`delete pod/${old.metadata.name} --force`],
        },
      ],
      repair: 'suggested',
    };
  },
});
