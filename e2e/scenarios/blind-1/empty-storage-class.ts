import { manifest, refTo, scenario, unschedulable, until } from '@/e2e/lab';
import { note, ownedBy, plain } from './_kit';

export default scenario({
  title: 'An omitted storage class reaches the claims as an empty one, so the default class is not used',
  source: 'https://github.com/opensearch-project/opensearch-k8s-operator/issues/440',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'opensearch-operator-controller-manager',
      namespace: 'opensearch-operator',
      crd: { group: 'opensearch.opster.io', kind: 'OpenSearchCluster' },
    });
    const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
    await lab.apply(
      manifest('storage.k8s.io/v1/StorageClass', undefined, lab.name('standard'), {
        metadata: { annotations },
        provisioner: 'rancher.io/local-path',
      }),
    );
    const namespace = await lab.namespace('search');
    const accessModes = ['ReadWriteOnce'];
    const pool = {
      component: 'masters',
      replicas: 3,
      diskSize: '2Gi',
      roles: ['data', 'cluster_manager'],
      persistence: { pvc: { accessModes } },
    };
    const cluster = await operator.resource('my-cluster', {
      metadata: { namespace },
      spec: { nodePools: [pool] },
      status: { phase: 'RUNNING', componentsStatus: [] },
    });
    const claim = {
      metadata: { name: 'data' },
      spec: { accessModes, storageClassName: '', resources: { requests: { storage: '2Gi' } } },
    };
    const masters = await lab.workload({
      name: 'my-cluster-masters',
      namespace,
      kind: 'StatefulSet',
      replicas: 3,
      image: 'docker.io/opensearchproject/opensearch:2.3.0',
      metadata: ownedBy(cluster),
      container: { name: 'opensearch', volumeMounts: [{ name: 'data', mountPath: '/usr/share/opensearch/data' }] },
      spec: { volumeClaimTemplates: [claim] },
      state: unschedulable(
        '0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.',
      ),
    });
    const pvc = await until('the claim', async () => (await lab.api.list('v1/PersistentVolumeClaim', namespace))[0]);
    await note(
      lab,
      pvc,
      'FailedBinding',
      'no persistent volumes available for this claim and no storage class is set',
      42,
    );
    await operator.keepLogging(
      plain('INFO', 'Reconciling OpenSearchCluster', {
        controller: 'opensearchcluster',
        cluster: `${namespace}/my-cluster`,
      }),
    );
    return { roots: [{ object: refTo(cluster), alsoAt: [refTo(pvc), masters.ref], says: [/storage ?class/i] }] };
  },
});
