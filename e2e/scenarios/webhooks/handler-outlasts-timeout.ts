import https from 'node:https';
import { manifest, scenario, zap } from '@/e2e/lab';

export default scenario({
  title: "Checking image signatures takes longer than the webhook's timeout",
  source: 'https://github.com/sigstore/policy-controller/issues/1571',
  async stage(lab) {
    const apps = await lab.namespace('signed-apps');
    const rules = [
      { apiGroups: ['apps'], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['deployments'] },
    ];
    const hook = {
      rules,
      timeoutSeconds: 2,
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': apps } },
    };
    const operator = await lab.operator({
      name: 'cosign-policy-controller',
      crd: { group: 'policy.sigstore.dev', kind: 'ClusterImagePolicy', scope: 'Cluster' },
      webhook: { name: 'policy.sigstore.dev', hook },
    });
    const { webhook } = operator;
    // A review is never answered in time. Anything else is answered at once.
    const server = https.createServer({ cert: webhook.stored.chain, key: webhook.stored.key }, (request, response) => {
      if (request.method !== 'POST') response.writeHead(415).end();
    });
    await operator.pods[0]?.listen(webhook.port, server);
    const labels = { app: 'checkout' };
    const template = {
      metadata: { labels },
      spec: { containers: [{ name: 'app', image: 'registry.example/checkout:2' }] },
    };
    const app = manifest('apps/v1/Deployment', apps, 'checkout', {
      spec: { selector: { matchLabels: labels }, template },
    });
    const error = await lab.refusal(app, 'failed calling webhook');
    const deployer = await lab.operator({ name: 'signed-apps-deployer' });
    const stop = await deployer.keepLogging(
      zap('error', 'Reconciler error', { error: `error when patching "/dev/shm/2383404947": ${error}` }),
    );
    return {
      roots: [
        {
          code: 'webhook/calls-failing',
          object: webhook.ref,
          alsoAt: [operator.ref],
          narrowed: true,
          says: [/deadline|time/i],
          fix: ['timeoutSeconds'],
        },
      ],
      async repair() {
        stop();
        await Promise.all([operator.repair(), deployer.repair()]);
      },
    };
  },
});
