import { type LabPod, manifest, scenario, until, zap } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: 'The operator waits on a lock that an evicted pod owns',
  source: 'https://github.com/grafana/grafana-operator/issues/158',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'grafana-operator',
      crd: { group: 'integreatly.org', kind: 'GrafanaDashboard' },
      lock: [],
    });
    const [first] = operator.pods as [LabPod];
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name: first.name, uid: first.object.metadata.uid }];
    const lock = await lab.apply(
      manifest('v1/ConfigMap', operator.namespace, `${operator.name}-lock`, { metadata: { ownerReferences } }),
    );
    await operator.setState((pod) =>
      pod === first ? { evicted: 'The node was low on resource: memory.' } : undefined,
    );
    await until('a pod in place of the evicted one', () => operator.pods.some((pod) => pod !== first && pod.running));
    await operator.settled();
    await operator.keepLogging(zap('info', 'Not the leader. Waiting.', { logger: 'leader' }));
    return {
      roots: [
        {
          code: 'lease/held-by-dead-pod',
          object: refOf(lock),
          severity: 'critical',
          says: [first.name, 'Evicted'],
          fix: [`delete pod/${first.name}`],
        },
      ],
      repair: 'suggested',
    };
  },
});
