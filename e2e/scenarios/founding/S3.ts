import { scenario } from '@/e2e/lab';

const IMAGE = 'quay.io/coreos/etcd-operator:v0.9.2';
const SCOPE = 'etcd.database.coreos.com/scope';
const CONTAINERS = ['etcd-operator', 'etcd-backup-operator', 'etcd-restore-operator'];

export default scenario({
  title: 'A resource that is silently ignored',
  async stage(lab) {
    const [container, ...sidecars] = CONTAINERS.map((name) => ({
      name,
      image: IMAGE,
      command: [name, '--create-crd=false'],
    }));
    const operator = await lab.operator({
      name: 'etcd-operator',
      namespace: 'etcd',
      image: IMAGE,
      container,
      sidecars,
      crd: { group: 'etcd.database.coreos.com', kind: 'EtcdCluster', versions: ['v1beta2'], statusSubresource: false },
      lock: CONTAINERS.map((name) => ({
        name,
        kind: 'Endpoints',
        container: name,
        bareIdentity: true,
        durationSeconds: 15,
      })),
    });
    const cluster = await operator.resource('example', {
      metadata: { annotations: { [SCOPE]: 'clusterwide' } },
      spec: { size: 3, version: '3.2.13' },
      status: undefined,
    });
    lab.every(500, async () => {
      const now = await lab.api.get(cluster);
      if (now && !now.status && !now.metadata.annotations?.[SCOPE])
        await lab.api.patch(cluster, { status: { phase: 'Running' } });
    });
    return {
      roots: [
        {
          code: 'reconcile/out-of-scope',
          object: { kind: 'EtcdCluster', namespace: operator.namespace, name: 'example' },
          says: ['never touched', `${SCOPE}: clusterwide`, /without --?cluster-wide/],
          fix: ['Drop the annotation', 'RBAC', `${SCOPE}-`],
        },
      ],
      repair: 'suggested',
    };
  },
});
