import { createAuthority, goLog, manifest, refTo, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: "A CA rotation reaches the admission webhook, and misses the conversion webhook of another product's CRD",
  source: 'https://github.com/dash0hq/dash0-operator/issues/1232',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'dash0-operator',
      crd: { group: 'operator.dash0.com', kind: 'Dash0Monitoring' },
      webhook: true,
    });
    const { webhook } = operator;
    const crd = await lab.crd({
      group: 'dash0.perses.dev',
      kind: 'PersesDashboard',
      versions: ['v1alpha2', 'v1alpha1'],
    });
    await webhook.convert(crd);
    webhook.ca = await createAuthority('dash0-operator-ca', { age: HOUR });
    await webhook.store(await webhook.issue({ age: HOUR }));
    await webhook.trust(webhook.ca);
    await operator.replacePods();
    const dashboard = manifest('dash0.perses.dev/v1alpha1/PersesDashboard', operator.namespace, 'overview');
    await lab.refusal(dashboard, 'x509');
    const stop = await operator.keepLogging(
      goLog('http: TLS handshake error from 10.52.1.7:41822: remote error: tls: bad certificate'),
    );
    return {
      roots: [
        {
          code: 'certificate/untrusted',
          object: refTo(crd),
          says: [/for the conversion webhook of .* is not signed/],
          fix: [/caBundle/],
        },
      ],
      async repair() {
        stop();
        await webhook.convert(crd);
        await operator.repair();
      },
    };
  },
});
