import https from 'node:https';
import { json } from 'node:stream/consumers';
import { manifest, scenario, until } from '@/e2e/lab';

export default scenario({
  title: 'An old webhook library answers without apiVersion and kind, so no pod can be created',
  source: 'https://github.com/GoogleCloudPlatform/berglas/issues/162',
  async stage(lab) {
    const apps = await lab.namespace('berglas-apps');
    const rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': apps } };
    const operator = await lab.operator({
      name: 'berglas',
      lock: [],
      webhook: { type: 'Mutating', name: 'berglas-webhook.cloud.google.com', hook: { rules, namespaceSelector } },
    });
    const { webhook } = operator;
    const server = https.createServer(
      { cert: webhook.stored.chain, key: webhook.stored.key },
      async (request, response) => {
        const review = (await json(request).catch(() => undefined)) as { request?: { uid: string } } | undefined;
        if (!review?.request) return void response.writeHead(400).end('no body found');
        response
          .setHeader('Content-Type', 'application/json')
          .end(JSON.stringify({ response: { uid: review.request.uid, allowed: true } }));
      },
    );
    await operator.pods[0]?.listen(webhook.port, server);
    const labels = { app: 'envserver' };
    const spec = { containers: [{ name: 'envserver', image: 'sethvargo/envserver' }] };
    await lab.refusal(manifest('v1/Pod', apps, 'envserver', { spec }), 'AdmissionReview');
    const app = await lab.apply(
      manifest('apps/v1/Deployment', apps, 'envserver', {
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      }),
    );
    await until('the event', async () =>
      (await lab.api.list('v1/Event', apps)).some(({ reason }) => reason === 'FailedCreate'),
    );
    return {
      roots: [
        {
          code: 'webhook/calls-failing',
          narrowed: true,
          object: webhook.ref,
          alsoAt: [operator.ref],
          says: ['AdmissionReview'],
          fix: ['admissionReviewVersions'],
        },
      ],
      async repair() {
        await operator.repair();
        await lab.api.delete(app);
      },
    };
  },
});
