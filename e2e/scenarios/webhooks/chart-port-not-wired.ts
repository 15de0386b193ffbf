import https from 'node:https';
import { scenario, zap } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

export default scenario({
  title: "A chart's webhook port moves the Service and the container port, and the server stays on 9443",
  source: 'https://github.com/kubernetes-sigs/kubebuilder/issues/5867',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'cronjob-project-manager',
      container: {
        args: ['--leader-elect', '--health-probe-bind-address=:8081', '--webhook-cert-path=/etc/cert-9444'],
      },
      crd: { group: 'batch.tutorial.kubebuilder.io', kind: 'Schedule' },
      webhook: { name: 'vschedule-v1.kb.io', port: 9444 },
    });
    const { webhook } = operator;
    const { chain: cert, key } = webhook.stored;
    await webhook.serve(undefined);
    for (const pod of operator.pods)
      await pod.listen(
        9443,
        https.createServer({ cert, key }, (_, reply) => reply.end()),
      );
    const fields = { logger: 'controller-runtime.webhook', host: '', port: 9443 };
    operator.log(zap('info', 'Serving webhook server', fields), { ago: 6 * HOUR });
    await operator.refusal();
    return {
      roots: [
        {
          code: 'webhook/not-listening',
          object: webhook.serviceRef,
          alsoAt: [operator.ref],
          says: ['9444'],
          fix: ['9443'],
        },
      ],
      repair: () => webhook.serve(webhook.stored),
    };
  },
});
