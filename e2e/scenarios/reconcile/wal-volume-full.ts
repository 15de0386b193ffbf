import { ago, crashLoop, manifest, refTo, render, scenario, zap } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { ownedBy } from './_owners';

export default scenario({
  title: "A database's WAL volume is full, while its operator is healthy",
  source: 'https://github.com/cloudnative-pg/cloudnative-pg/issues/7150',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'wal-cnpg-controller-manager',
      crd: { group: 'wal.postgresql.cnpg.io', kind: 'Cluster' },
      rules: [{ apiGroups: [''], resources: ['pods', 'persistentvolumeclaims'], verbs: ['*'] }],
    });
    const namespace = await lab.namespace('orders-db');
    const ready = {
      type: 'Ready',
      status: 'False',
      reason: 'ClusterIsNotReady',
      message: 'Cluster Is Not Ready',
      lastTransitionTime: ago(10 * MINUTE),
    };
    const cluster = await operator.resource('main', {
      metadata: { namespace },
      spec: { instances: 1, storage: { size: '20Gi' }, walStorage: { size: '2Gi' } },
      status: {
        phase: 'Not enough disk space',
        phaseReason:
          'Insufficient disk space detected in one or more pods is preventing PostgreSQL from running. Please verify your storage settings.',
        conditions: [ready],
      },
    });
    const name = lab.name('main-2');
    const claim = (claimName: string, storage: string) =>
      lab.apply(
        manifest('v1/PersistentVolumeClaim', namespace, claimName, {
          metadata: ownedBy(cluster),
          spec: { accessModes: ['ReadWriteOnce'], volumeName: `pv-${claimName}`, resources: { requests: { storage } } },
          status: { phase: 'Bound', capacity: { storage } },
        }),
      );
    const [, wal] = await Promise.all([claim(name, '20Gi'), claim(`${name}-wal`, '2Gi')]);
    const instance = await lab.workload({
      kind: 'Pod',
      name,
      namespace,
      metadata: ownedBy(cluster),
      container: {
        name: 'postgres',
        volumeMounts: [
          { name: 'pgdata', mountPath: '/var/lib/postgresql/data' },
          { name: 'pg-wal', mountPath: '/var/lib/postgresql/wal' },
        ],
      },
      podSpec: {
        volumes: [
          { name: 'pgdata', persistentVolumeClaim: { claimName: name } },
          { name: 'pg-wal', persistentVolumeClaim: { claimName: `${name}-wal` } },
        ],
      },
      state: crashLoop(
        [
          render(zap('info', 'Checking for free disk space for WALs before starting PostgreSQL')),
          render(zap('info', 'Detected low-disk space condition, avoid starting the instance')),
          'Error: no free disk space for WALs',
        ],
        4,
      ),
    });
    return {
      roots: [
        {
          code: 'workload/volume-full',
          object: refTo(wal),
          narrowed: true,
          says: [`pod ${name},`, '(2Gi)'],
          fix: [/^Enlarge the claim/, `edit persistentvolumeclaim/${name}-wal`, `Cluster ${namespace}/main`],
          symptoms: ['workload/crash-loop', 'reconcile/resource-failing'],
        },
      ],
      async repair() {
        await instance.repair();
        const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: ago(0) }];
        await lab.api.setStatus(cluster, { phase: 'Cluster in healthy state', phaseReason: null, conditions });
      },
    };
  },
});
