import { manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { atLatest, condition, Olm } from './_olm';

const IMAGE = 'registry.redhat.io/openshift-logging/cluster-logging-operator-bundle:v5.6.5';
const JOB = '8d3f1c0b7a5e49d2b6c1f0e9a8d7c6b5a4f3e2d1c0b9a8f7e6d5c4b3a2f1e0d';

export default scenario({
  title: 'A bundle cannot be unpacked in a cluster with no internet access',
  source: 'https://github.com/openshift/cluster-logging-operator/issues/1966',
  async stage(lab) {
    const olm = await Olm.in(lab, 'openshift-logging');
    const podSpec = {
      restartPolicy: 'Never',
      initContainers: [{ name: 'pull', image: IMAGE }],
      containers: [{ name: 'extract', image: 'quay.io/operator-framework/opm:v1.26.0' }],
    };
    // Left to a controller that does not exist, so that the Job has no pod, as after its deadline.
    const job = await lab.apply(
      manifest('batch/v1/Job', olm.namespace, JOB, {
        metadata: { labels: { 'operatorframework.io/bundle-unpack-ref': JOB } },
        spec: { managedBy: 'example.com/nobody', activeDeadlineSeconds: 600, template: { spec: podSpec } },
      }),
    );
    const pod = manifest('v1/Pod', olm.namespace, `${JOB.slice(0, 58)}x4k9p`);
    await lab.warn(
      pod,
      'Failed',
      `Failed to pull image "${IMAGE}": pinging container registry registry.redhat.io: dial tcp: lookup registry.redhat.io: no such host`,
    );
    const message =
      'bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active longer than specified deadline';
    await olm.subscription('cluster-logging', {
      conditions: [condition('BundleUnpackFailed', 'BundleUnpackFailed', message)],
    });
    olm.once(
      async () => !(await lab.api.get(job)),
      async () => {
        const { csv } = await olm.install('cluster-logging', '5.6.5');
        await olm.subscription('cluster-logging', { ...atLatest(csv.metadata.name), conditions: [] });
      },
    );
    return {
      roots: [
        {
          code: 'olm/unpack-failed',
          object: refOf(job),
          says: [IMAGE, 'cannot reach the registry'],
          fix: [/mirror/, 'delete job'],
        },
      ],
      repair: 'suggested',
    };
  },
});
