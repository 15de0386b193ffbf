import { refTo, scenario, unschedulable } from '@/e2e/lab';
import { NODE } from '@/e2e/lab/kubelet';
import { capnslog, ownedBy } from './_kit';

export default scenario({
  title: 'Two of three Ceph monitors are pinned to a node that has been replaced',
  source: 'https://github.com/rook/rook/issues/961',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rook-operator',
      namespace: 'rook-system',
      image: 'rook/rook:v0.5.1',
      crd: { group: 'rook.io', kind: 'Cluster', versions: ['v1alpha1'] },
      lock: [],
    });
    const namespace = await lab.namespace('rook');
    const cluster = await operator.resource('rook', {
      metadata: { namespace },
      spec: { dataDirHostPath: '/var/lib/rook', monCount: 3 },
      status: { state: 'Error', message: 'failed to start the mons. failed to wait for mon quorum' },
    });
    const lost = '10.10.116.115';
    const pending = unschedulable(
      "0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.",
    );
    const monitor = (index: number, host: string) =>
      lab.workload({
        name: `rook-ceph-mon${index}`,
        namespace,
        image: 'rook/rook:v0.5.1',
        labels: { app: 'rook-ceph-mon' },
        metadata: ownedBy(cluster),
        container: { name: 'rook-ceph-mon' },
        podSpec: { nodeSelector: { 'kubernetes.io/hostname': host } },
        state: host === lost ? pending : undefined,
      });
    const [first, second] = await Promise.all([monitor(0, lost), monitor(2, lost), monitor(1, NODE.name)]);
    await operator.keepLogging(
      capnslog('I', 'op-mon: failed to check mon health. failed to get mon status. mon status failed. exit status 1'),
    );
    const pods = [...first.pods, ...second.pods].map(({ name }) => ({ kind: 'Pod', namespace, name }));
    return {
      roots: [
        {
          object: first.ref,
          alsoAt: [second.ref, ...pods, { kind: 'Node', name: lost }, refTo(cluster)],
          says: [/10\.10\.116\.115|selector|affinity/i],
        },
      ],
    };
  },
});
