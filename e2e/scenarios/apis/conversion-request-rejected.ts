import https from 'node:https';
import { klog, refTo, scenario } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';

export default scenario({
  title: 'After a leap of several versions, the conversion webhook rejects each request with 400',
  source: 'https://github.com/cert-manager/cert-manager/issues/4207',
  async stage(lab) {
    const options = { group: 'leap.cert-manager.io', kind: 'Order', versions: ['v1alpha2', 'v1'] };
    const operator = await lab.operator({ name: 'leap-cert-manager', crd: options, webhook: { hook: { rules: [] } } });
    const { webhook } = operator;
    const crd = crdManifest(options);
    await webhook.convert(crd);
    const server = https.createServer({ cert: webhook.stored.chain, key: webhook.stored.key }, (_, response) =>
      response.writeHead(400).end(),
    );
    await operator.pods[0]?.listen(webhook.port, server);
    const order = { ...operator.manifest('tls-app-ingress'), apiVersion: `${options.group}/v1` };
    const error = await lab.refusal(order, 'rejected our request');
    const stop = await operator.keepLogging(
      klog(
        'E',
        `cert-manager/controller/orders "msg"="re-queuing item  due to error processing" "error"=${JSON.stringify(error)} "key"="app/tls-app-ingress"`,
        'controller.go:158',
      ),
    );
    return {
      roots: [
        {
          code: 'webhook/calls-failing',
          object: refTo(crd),
          alsoAt: [operator.ref],
          narrowed: true,
          says: [/rejected our request/],
          fix: ['CRDs are those of the version that runs'],
        },
      ],
      async repair() {
        stop();
        await operator.repair();
      },
    };
  },
});
