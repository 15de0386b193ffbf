import { crashLoop, manifest, render, scenario, until, zap } from '@/e2e/lab';

export default scenario({
  title: 'A webhook refuses the ConfigMap without which its own server cannot start',
  source: 'https://github.com/knative/serving/issues/10328',
  async stage(lab) {
    const namespace = await lab.namespace('net-istio-serving');
    const rules = [
      { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['configmaps'] },
    ];
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': namespace } };
    const operator = await lab.operator({
      name: 'net-istio',
      namespace,
      lock: [],
      webhook: { name: 'config.webhook.istio.networking.internal.knative.dev', hook: { rules, namespaceSelector } },
    });
    const { webhook } = operator;
    await operator.setState(
      crashLoop([
        render(
          zap('error', 'Failed to start configuration manager', {
            level: 'fatal',
            error: 'configmap "config-istio" not found',
          }),
        ),
      ]),
    );
    const config = manifest('v1/ConfigMap', namespace, 'config-istio');
    await lab.refusal(config, 'failed calling webhook');
    return {
      roots: [
        {
          code: 'webhook/deadlock',
          object: webhook.ref,
          alsoAt: [operator.ref],
          says: ['config-istio'],
          fix: [`patch validatingwebhookconfiguration/${webhook.ref.name}`, '"failurePolicy":"Ignore"'],
        },
      ],
      async repair() {
        await lab.api.delete(webhook.configuration);
        await until('the ConfigMap', () => lab.apply(config));
        await operator.repair();
        await webhook.register();
      },
    };
  },
});
