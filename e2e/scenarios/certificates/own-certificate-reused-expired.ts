import { Operator, scenario } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';

export default scenario({
  title: 'An operator reads its own expired ninety-day certificate back from its Secret at every restart',
  source: 'https://github.com/percona/percona-xtradb-cluster-operator/issues/2548',
  async stage(lab) {
    const operator = new Operator(lab, {
      name: 'pxc-db-operator',
      namespace: 'pxc-webhook-operator',
      age: HOUR,
      crd: { group: 'webhook.pxc.percona.com', kind: 'PerconaXtraDBCluster' },
      rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get', 'create', 'update'] }],
      webhook: {
        name: 'validationwebhook.webhook.pxc.percona.com',
        service: 'pxc-db-operator',
        certificate: { age: 90 * DAY + 15 * HOUR, left: -15 * HOUR },
      },
    });
    const { webhook, podSpec } = operator;
    // It reads the Secret through the API, and writes the files itself.
    webhook.secret.metadata.name = 'pxc-webhook-ssl';
    podSpec.volumes = [];
    podSpec.containers[0].volumeMounts = [];
    await operator.deploy();
    await operator.refusal();
    return {
      roots: [
        {
          code: 'certificate/expired',
          object: webhook.secretRef,
          alsoAt: [operator.ref],
          says: [/expired/i],
          fix: ['new certificate'],
        },
      ],
      async repair() {
        await webhook.store(await webhook.issue());
        await operator.replacePods();
      },
    };
  },
});
