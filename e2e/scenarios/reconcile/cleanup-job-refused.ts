import { type Manifest, manifest, scenario, until, zap } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

const FINALIZER = 'ray.io/gcs-ft-redis-cleanup-finalizer';

export default scenario({
  title: 'A finalizer needs a clean-up Job in a namespace that is already being deleted',
  source: 'https://github.com/ray-project/kuberay/issues/3388',
  async stage(lab) {
    const operator = await lab.operator({ name: 'kuberay-operator', crd: { group: 'ray.io', kind: 'RayCluster' } });
    const namespace = await lab.namespace('ray-shared-ml');
    const metadata = { namespace, finalizers: [FINALIZER] };
    const cluster = await operator.resource('ray-cluster', { metadata, status: { state: 'ready' } });
    const doomed = manifest('v1/Namespace', undefined, namespace);
    await lab.api.delete(doomed);
    await until('the namespace to blame the finalizer', async () =>
      (await lab.api.get(doomed))?.status.conditions?.some(({ message }: Manifest) => message.includes(FINALIZER)),
    );
    const refusal = zap('error', 'Reconciler error', {
      logger: 'controllers.RayCluster',
      RayCluster: { name: 'ray-cluster', namespace },
      error: `jobs.batch "ray-cluster-redis-cleanup" is forbidden: unable to create new content in namespace ${namespace} because it is being terminated`,
    });
    await operator.keepLogging({ ask: async () => (await lab.api.get(cluster)) && refusal });
    // Any change makes the namespace controller try again, without waiting out its backoff.
    lab.every(5000, () => lab.api.patch(doomed, { metadata: { annotations: { tried: String(Date.now()) } } }));
    return {
      roots: [
        {
          code: 'reconcile/stuck-finalizer',
          object: refOf(cluster),
          says: [FINALIZER, 'redis-cleanup"'],
          fix: ['patch raycluster.ray.io/ray-cluster', '{"metadata":{"finalizers":null}}'],
        },
      ],
      sharedSymptoms: ['reconcile/namespace-stuck'],
      repair: 'suggested',
    };
  },
});
