import https from 'node:https';
import { goLog, manifest, render, scenario } from '@/e2e/lab';

const PANIC = `http: panic serving 172.30.199.1:39392: assignment to entry in nil map
goroutine 3055 [running]:
net/http.(*conn).serve.func1()
\t/usr/local/go/src/net/http/server.go:1802 +0xb9
panic({0x1736e20, 0x1b5fd90})
\t/usr/local/go/src/runtime/panic.go:1047 +0x266
github.com/kubeslice/worker-operator/pkg/webhook/deploy.Mutate(...)
\t/workspace/pkg/webhook/deploy/webhook.go:88`;

export default scenario({
  title: 'The webhook panics on Deployments without annotations, while its pod stays Ready',
  source: 'https://github.com/kubeslice/worker-operator/issues/78',
  async stage(lab) {
    const apps = await lab.namespace('iperf');
    const operator = await lab.operator({
      name: 'kubeslice-operator',
      namespace: 'kubeslice-system',
      crd: { group: 'networking.kubeslice.io', kind: 'Slice' },
      webhook: {
        type: 'Mutating',
        name: 'webhook.kubeslice.io',
        service: 'kubeslice-webhook-service',
        hook: {
          rules: [
            { apiGroups: ['apps'], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['deployments'] },
          ],
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': apps } },
        },
      },
    });
    const { webhook } = operator;
    for (const pod of operator.pods) {
      const server = https.createServer(
        { cert: webhook.stored.chain, key: webhook.stored.key },
        (request, response) => {
          if (request.method !== 'POST') return void response.writeHead(400).end();
          pod.log(render(goLog(PANIC)));
          request.resume().on('end', () => request.socket.end());
        },
      );
      await pod.listen(webhook.port, server);
    }
    const labels = { app: 'iperf-sleep' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'iperf', image: 'mlabbe/iperf' }] } };
    const sleep = manifest('apps/v1/Deployment', apps, 'iperf-sleep', {
      spec: { selector: { matchLabels: labels }, template },
    });
    await lab.refusal(sleep, 'EOF');
    const stop = await operator.keepLogging(goLog(PANIC));
    return {
      roots: [
        {
          code: 'webhook/calls-failing',
          narrowed: true,
          object: operator.ref,
          alsoAt: [webhook.ref],
          says: [/panic|nil map/],
          fix: [/bug.*a release that fixes it/],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
      },
    };
  },
});
