import { manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: 'A ConfigMap that the operator mounts is missing, and so its webhook is down',
  async stage(lab) {
    const operator = await lab.operator({ name: 'backup-operator', webhook: true });
    const configMap = manifest('v1/ConfigMap', operator.namespace, 'manager-config');
    const warnings = {
      FailedMount: 'MountVolume.SetUp failed for volume "config" : configmap "manager-config" not found',
    };
    await operator.setState(async () =>
      (await lab.api.get(configMap)) ? undefined : { waiting: { reason: 'ContainerCreating' }, warnings },
    );
    return {
      roots: [
        {
          code: 'workload/missing-config',
          object: refOf(configMap),
          fix: ['Create the ConfigMap'],
          symptoms: ['webhook/no-ready-endpoint'],
        },
      ],
      repair: () => lab.apply(configMap),
    };
  },
});
