import { ago, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { manageWithCertManager } from './_cert-manager';

export default scenario({
  title: 'A new pod could not mount its certificate in the seconds before cert-manager issued it',
  source: 'https://github.com/goharbor/harbor-operator/issues/966',
  async stage(lab) {
    const age = 3 * MINUTE;
    const operator = await lab.operator({
      name: 'harbor-operator',
      namespace: 'harbor-operator-ns',
      age,
      crd: { group: 'registry.goharbor.io', kind: 'HarborCluster' },
      webhook: { certificate: { age } },
    });
    await manageWithCertManager(operator.webhook);
    const message = `MountVolume.SetUp failed for volume "cert-9443" : secret "${operator.webhook.secretRef.name}" not found`;
    for (const pod of operator.pods) {
      const about = { ...pod.object, apiVersion: 'v1', kind: 'Pod' };
      const event = await lab.warn(about, 'FailedMount', message, { count: 3, age: age + 4000 });
      await lab.api.patch(event, { lastTimestamp: ago(age + 3000) });
    }
    return { roots: [], despite: [message] };
  },
});
