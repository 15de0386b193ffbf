import { fires, quiet } from '@/lib/testing';

const OWN_LIMIT = 'Usage of EmptyDir volume "tmp" exceeds the limit "10Mi".';
const PRESSURE = 'The node was low on resource: memory.';
const evicted =
  (message, times, hash = '6d5f7b9c4') =>
  (f) => {
    for (const ago of times) {
      const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: f.ago(ago) }];
      f.add('v1/Pod', 'widgets', `widget-operator-${hash}-${ago}`, {
        metadata: {
          labels: { ...f.pod.metadata.labels, 'pod-template-hash': hash },
          ownerReferences: [{ kind: 'ReplicaSet', name: `widget-operator-${hash}` }],
        },
        spec: f.pod.spec,
        status: { phase: 'Failed', reason: 'Evicted', message, conditions },
      });
    }
  };

export default [
  fires('workload/evicted', 'twice, at its own limit', evicted(OWN_LIMIT, ['10m', '5h']), {
    severity: 'warning',
    fix: /sizeLimit/,
  }),
  fires('workload/evicted', 'once, by a node that ran short', evicted(PRESSURE, ['10m']), {
    severity: 'info',
    fix: /describe node\/node-1/,
  }),
  fires('workload/evicted', 'three times in an hour', evicted(PRESSURE, ['5m', '20m', '40m']), { severity: 'warning' }),
  quiet('workload/evicted', 'yesterday', evicted(OWN_LIMIT, ['24h', '25h'])),
  quiet('workload/evicted', 'before a rollout', evicted(OWN_LIMIT, ['10m', '20m'], '7f8b6c5d9')),
];
