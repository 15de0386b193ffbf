import { manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: 'A Secret that the operator takes a variable from is missing',
  async stage(lab) {
    const secret = manifest('v1/Secret', await lab.namespace('dns-operator'), 'cloud-account');
    const waiting = { reason: 'CreateContainerConfigError', message: 'secret "cloud-account" not found' };
    await lab.operator({
      name: 'dns-operator',
      container: { envFrom: [{ secretRef: { name: secret.metadata.name } }] },
      state: async () => ((await lab.api.get(secret)) ? undefined : { waiting }),
    });
    return {
      roots: [
        {
          code: 'workload/missing-config',
          object: refOf(secret),
          severity: 'critical',
          says: ['does not exist'],
          fix: ['Create the Secret, or correct the reference'],
        },
      ],
      repair: () => lab.apply(secret),
    };
  },
});
